package dev.windlass.samples.arena.game;

/** Cuts time into fixed steps, so that the game runs the same at any frame rate. */
public final class Ticker {
    public static final long TICK_NANOS = 1_000_000_000 / 30;
    private static final long LONGEST_CATCH_UP_NANOS = 8 * TICK_NANOS;

    private boolean started;
    private long tickNanos;

    /** Returns whether a tick is due, and moves on to it. Call it until it says no. A long pause is skipped. */
    public boolean poll(long nowNanos) {
        if (!started || nowNanos - tickNanos > LONGEST_CATCH_UP_NANOS) {
            started = true;
            tickNanos = nowNanos;
            return true;
        }
        if (nowNanos - tickNanos < TICK_NANOS) {
            return false;
        }
        tickNanos += TICK_NANOS;
        return true;
    }

    /** Returns when the current tick was due. */
    public long tickNanos() {
        return tickNanos;
    }
}
