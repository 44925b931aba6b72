package dev.windlass.transport.aeron;

import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import dev.windlass.core.spi.TransportProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;

/** A program that knows only the SPI. It prints its port, or why it has none, and echoes for a minute at most. */
final class EchoProcess {
    private EchoProcess() {}

    public static void main(String[] args) {
        TransportProvider provider =
                ServiceLoader.load(TransportProvider.class).findFirst().orElseThrow();
        System.out.println(provider.name() + " " + provider.priority());
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (Transport transport = provider.open(TransportOptions.listen(anyPort))) {
            System.out.println(((InetSocketAddress) transport.localAddress()).getPort());
            ByteBuffer buffer = ByteBuffer.allocate(2048);
            long startNanos = System.nanoTime();
            while (System.nanoTime() - startNanos < TimeUnit.MINUTES.toNanos(1)) {
                SocketAddress sender = transport.receive(buffer.clear());
                if (sender == null) {
                    transport.await(TimeUnit.SECONDS.toNanos(1));
                } else {
                    transport.send(buffer.flip(), sender);
                }
            }
        } catch (IOException e) {
            System.out.println(e.getMessage());
        }
    }
}
