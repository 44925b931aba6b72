package dev.windlass.reliability;

/**
 * What a message is promised. In every mode it arrives at most once, whole and unaltered.
 *
 * <p>Later releases may add constants, so give a {@code switch} over it a {@code default}.
 */
public enum Delivery {
    /** A lost message stays lost. Messages are delivered as they arrive. Up to 64 KiB. */
    UNRELIABLE,
    /** A lost message stays lost, and one older than the newest delivered is discarded. Up to 64 KiB. */
    IN_ORDER,
    /** A lost message is resent. Messages are delivered as they arrive. */
    RELIABLE,
    /** A lost message is resent, and later messages of its channel wait for it. */
    RELIABLE_IN_ORDER,
    /** A lost message is resent only while it is the newest for its key. Each key only ever moves to newer values. */
    LATEST
}
