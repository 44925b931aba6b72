package dev.windlass.reliability.recovery;

import dev.windlass.reliability.support.Nanos;

/** Learns the program's tick from when it sends, so that acks and repeats can wait for a packet that is coming anyway. */
public final class Cadence {
    private static final long SAME_TICK_NANOS = 2 * Nanos.MILLISECOND;
    private static final long SLOWEST_TICK_NANOS = 60 * Nanos.MILLISECOND;

    private long lastNanos;
    private long intervalNanos = 2 * SLOWEST_TICK_NANOS;

    /** Notes a packet with a new message in it. */
    public void onSend(long nowNanos) {
        long gapNanos = nowNanos - lastNanos;
        if (gapNanos >= SAME_TICK_NANOS) {
            intervalNanos += (Math.min(gapNanos, 2 * SLOWEST_TICK_NANOS) - intervalNanos) / 3;
            lastNanos = nowNanos;
        }
    }

    public long intervalNanos() {
        return intervalNanos;
    }

    /** Returns by when the next packet should have gone, or 0 if the program sends too seldom to wait for. */
    public long expectedByNanos() {
        return intervalNanos > SLOWEST_TICK_NANOS ? 0 : lastNanos + intervalNanos * 5 / 4 + SAME_TICK_NANOS;
    }
}
