package dev.windlass.transport.nio;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;

/** Transports on this machine, and datagrams between them. */
final class Loopback {
    static final String IPV4 = "127.0.0.1";
    static final String IPV6 = "::1";

    private Loopback() {}

    static Transport open(String host) throws IOException {
        return open(at(host, 0));
    }

    static Transport open(SocketAddress address) throws IOException {
        return new NioTransportProvider().open(TransportOptions.listen(address));
    }

    static InetSocketAddress at(String literal, int port) {
        return new InetSocketAddress(literal, port);
    }

    static void assumeIpv6() throws IOException {
        assumeTrue(
                NetworkInterface.getByInetAddress(at(IPV6, 0).getAddress()) != null,
                "this machine has no IPv6 loopback");
    }

    static int port(Transport transport) {
        return ((InetSocketAddress) transport.localAddress()).getPort();
    }

    static SocketAddress receive(Transport transport, ByteBuffer into) throws IOException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
        SocketAddress sender = transport.receive(into);
        while (sender == null && deadline - System.nanoTime() > 0) {
            transport.await(deadline - System.nanoTime());
            sender = transport.receive(into);
        }
        assertNotNull(sender, "nothing arrived");
        return sender;
    }

    /** Checks that a datagram crosses, and returns its sender as the receiver sees it. */
    static SocketAddress cross(Transport from, SocketAddress address, Transport to) throws IOException {
        byte[] bytes = {1, 2, 3};
        assertEquals(SendResult.SENT, from.send(ByteBuffer.wrap(bytes), address));
        ByteBuffer into = ByteBuffer.allocate(16);
        SocketAddress sender = receive(to, into);
        assertEquals(ByteBuffer.wrap(bytes), into.flip());
        return sender;
    }
}
