package dev.windlass.reliability;

/**
 * The fate of a tracked message. Only {@link #DELIVERED} is proof: after the others it may have arrived all the same.
 *
 * <p>Later releases may add constants, so give a {@code switch} over it a {@code default}.
 */
public enum Receipt {
    /** The peer's listener was handed the message. */
    DELIVERED,
    /** The sender gave up on it at its expiry. */
    EXPIRED,
    /** A newer value for its key replaced it. */
    SUPERSEDED,
    /** It was judged lost, was dropped at either end, or the connection ended first. */
    UNCONFIRMED
}
