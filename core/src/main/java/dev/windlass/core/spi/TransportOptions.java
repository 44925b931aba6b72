package dev.windlass.core.spi;

import java.net.SocketAddress;
import java.util.Objects;

/**
 * What an endpoint asks of a transport. Immutable. A provider reads it, and a test of one makes it:
 *
 * <pre>{@code
 * Transport transport = provider.open(TransportOptions.listen(new InetSocketAddress("localhost", 0)));
 * }</pre>
 */
public final class TransportOptions {
    private final SocketAddress bindAddress;
    private final boolean listening;
    private final int maxDatagramSize;

    private TransportOptions(SocketAddress bindAddress, boolean listening, int maxDatagramSize) {
        this.bindAddress = Objects.requireNonNull(bindAddress, "bindAddress");
        this.listening = listening;
        this.maxDatagramSize = maxDatagramSize;
    }

    /** Returns options for an end that strangers may send to, and that may dial out too. */
    public static TransportOptions listen(SocketAddress bindAddress) {
        return new TransportOptions(bindAddress, true, 1200);
    }

    /** Returns options for an end that only dials out. */
    public static TransportOptions dial(SocketAddress bindAddress) {
        return new TransportOptions(bindAddress, false, 1200);
    }

    /** Returns a copy with another largest datagram than the default of 1,200 bytes. */
    public TransportOptions withMaxDatagramSize(int sizeBytes) {
        if (sizeBytes < 1) {
            throw new IllegalArgumentException("maxDatagramSize must be positive, not " + sizeBytes);
        }
        return new TransportOptions(bindAddress, listening, sizeBytes);
    }

    /** Returns the local address. Port 0 asks for any free port. */
    public SocketAddress bindAddress() {
        return bindAddress;
    }

    /** Returns whether peers that this end never sent to must be able to reach it. */
    public boolean isListening() {
        return listening;
    }

    /** Returns the largest datagram that will be sent or need be received, in bytes. */
    public int maxDatagramSize() {
        return maxDatagramSize;
    }
}
