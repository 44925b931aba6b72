package dev.windlass.core.spi;

/** What became of a datagram given to {@link Transport#send}. */
public enum SendResult {
    /** It left. It may still be lost on the way. */
    SENT,
    /** There is no room, or no path yet. The caller holds the datagram and offers it again shortly. */
    BLOCKED,
    /** It was refused, as by an unreachable network. It counts as lost, and the transport stays usable. */
    FAILED
}
