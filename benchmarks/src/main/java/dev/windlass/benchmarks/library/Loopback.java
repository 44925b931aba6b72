package dev.windlass.benchmarks.library;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;

/** The one address that anything here binds to, and the socket buffers that everyone gets. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    @SuppressWarnings("AddressSelection") // A literal, so there is only one.
    public static final InetSocketAddress ANY_PORT = new InetSocketAddress(HOST, 0);

    public static final int SOCKET_BUFFER_BYTES = 4 << 20;

    private Loopback() {}

    /** Opens a non-blocking socket on a free port. */
    public static DatagramChannel open() throws IOException {
        DatagramChannel channel = DatagramChannel.open(StandardProtocolFamily.INET);
        channel.setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BUFFER_BYTES);
        channel.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES);
        channel.configureBlocking(false);
        return channel.bind(ANY_PORT);
    }
}
