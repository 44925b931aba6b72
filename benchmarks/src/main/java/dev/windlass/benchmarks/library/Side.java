package dev.windlass.benchmarks.library;

import java.io.IOException;
import java.net.SocketAddress;

/** The client's or the server's end of some reliable, ordered connections. Used by the thread that opened it. */
public interface Side {
    /** Returns where the other side reaches this connection. */
    SocketAddress address(int connection) throws IOException;

    /** Tells this side where the other is. Servers that learn it from the first datagram ignore it. */
    void link(int connection, SocketAddress peer) throws IOException;

    /** Returns whether every connection is set up. */
    boolean isReady();

    /** Copies and queues a message, or returns false under back-pressure. */
    boolean trySend(int connection, byte[] message);

    /**
     * Sends what is queued, hands over what has arrived and sends the replies. It never waits.
     *
     * @throws IOException if a connection has ended
     */
    void poll() throws IOException;
}
