package dev.windlass.reliability;

/** Where a connection is in its life. It only moves down this list. */
public enum ConnectionState {
    /** The handshake or the join request is under way. Messages are queued. */
    CONNECTING,
    /** Messages flow. */
    CONNECTED,
    /** No more messages are taken; reliable ones already queued are still being delivered. */
    CLOSING,
    /** It has ended. */
    CLOSED
}
