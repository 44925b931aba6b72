package dev.windlass.core;

/**
 * Arithmetic on IDs of which only the low bits travel, as in RFC 9000, appendix A.
 *
 * <pre>{@code
 * int bits = 8 * WrappingIds.bytesNeeded(id, largestAcked);    // sender
 * long onWire = WrappingIds.truncate(id, bits);
 * long same = WrappingIds.expand(onWire, bits, largestSeen);   // receiver
 * }</pre>
 *
 * <p>A width outside 1 to 32 bits throws {@link IllegalArgumentException}.
 */
public final class WrappingIds {
    private WrappingIds() {}

    /** Returns the ID's low bits, as a number that is never negative. */
    public static long truncate(long id, int bits) {
        return id & (range(bits) - 1);
    }

    /**
     * Returns how far {@code to} is ahead of {@code from} by the shorter way round, or behind it if negative: with 8
     * bits, from 255 to 0 is 1. Only the low bits count. Exactly half the range away is behind.
     */
    public static long distance(long from, long to, int bits) {
        long half = range(bits) / 2;
        return truncate(to - from + half, bits) - half;
    }

    /**
     * Returns the full ID with these low bits that is closest to the one after {@code largestSeen}, and never
     * negative. Of two that are equally close it is the larger (RFC 9000, A.3).
     *
     * @param largestSeen the largest full ID received, or -1 if there is none
     */
    public static long expand(long truncated, int bits, long largestSeen) {
        if (largestSeen < -1) {
            throw new IllegalArgumentException("largestSeen must be an ID, or -1 for none, not " + largestSeen);
        }
        long expected = largestSeen + 1;
        long id = expected - distance(truncated, expected, bits);
        if (id >= 0) {
            return id;
        }
        // The closest lies below zero or above Long.MAX_VALUE: take the next one inside.
        long range = range(bits);
        return largestSeen < range ? id + range : id - range;
    }

    /**
     * Returns how many bytes, 1 to 4, let the receiver expand an ID whichever of the unacknowledged ones it has seen
     * (RFC 9000, A.2). With more than 2<sup>31</sup> of those no size is sure to, and the answer is 4.
     *
     * @param largestAcked the largest ID that the receiver acknowledged, or -1 if there is none
     * @throws IllegalArgumentException unless the ID is above {@code largestAcked}
     */
    public static int bytesNeeded(long id, long largestAcked) {
        if (largestAcked < -1 || id <= largestAcked) {
            throw new IllegalArgumentException(
                    "need -1 <= largestAcked < id, but largestAcked is " + largestAcked + " and id is " + id);
        }
        long between = id - largestAcked - 1;
        int bits = Long.SIZE - Long.numberOfLeadingZeros(between) + 1;
        return Math.min((bits + 7) / 8, 4);
    }

    private static long range(int bits) {
        if (bits < 1 || bits > 32) {
            throw new IllegalArgumentException("an ID must have 1 to 32 bits, not " + bits);
        }
        return 1L << bits;
    }
}
