package dev.windlass.reliability.recovery;

import dev.windlass.reliability.support.Nanos;

/** How long, of late, an endpoint has gone without looking at its transport: a frame if polled, next to nothing if started. */
public final class PollGap {
    private static final long LONGEST_NANOS = 100 * Nanos.MILLISECOND;

    /** The longest gap fades by itself over about this many of its lengths. */
    private static final int FADE = 32;

    private long gapNanos;
    private long polledNanos;

    public void onPoll(long awayNanos, long nowNanos) {
        gapNanos = Math.max(Nanos.clamp(awayNanos, 0, LONGEST_NANOS), gapNanos - (nowNanos - polledNanos) / FADE);
        polledNanos = nowNanos;
    }

    public long nanos() {
        return gapNanos;
    }
}
