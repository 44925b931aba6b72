package dev.windlass.reliability;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * A message, lent for the length of {@link Listener#onMessage}. Outside it, every method throws
 * {@link IllegalStateException}: keep {@link #toByteArray()} instead. The objects are reused in rotation, so that check
 * cannot catch the mistake every time.
 *
 * <pre>{@code
 * (connection, message) -> {
 *     ByteBuffer in = message.payload();
 *     move(connection.attachment(), in.getFloat(), in.getFloat());
 * }
 * }</pre>
 *
 * <p>Not for programs to implement: later releases may add methods.
 */
public interface Message {
    /**
     * Returns the bytes as a read-only, big-endian buffer, from position 0. Each call rewinds the same buffer, so call
     * it once and read on from there. It is lent too, and emptied afterwards.
     */
    ByteBuffer payload();

    /** Returns the channel that it was sent on: equal to the sender's, but without its priority and expiry. */
    Channel channel();

    /** Returns the channel's delivery. */
    default Delivery delivery() {
        return channel().delivery();
    }

    /** Returns the key of a {@link Delivery#LATEST} message, and 0 for any other. */
    long key();

    /** Returns when its last byte was read from the transport, on the clock of {@link Endpoint#nanoTime()}. */
    long receivedAtNanos();

    /** Returns a copy of the whole payload, for the program to keep. */
    byte[] toByteArray();

    /** Returns the whole payload decoded as UTF-8. */
    default String toUtf8() {
        return new String(toByteArray(), StandardCharsets.UTF_8);
    }
}
