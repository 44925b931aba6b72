package dev.windlass.reliability.recovery;

import dev.windlass.reliability.support.Nanos;

/**
 * Tells a longer route from a queue. A queue builds packet by packet, and gives way when the window shrinks. A route
 * adds its delay in one step, and the delay then stays level whatever is sent.
 */
final class DelayStep {
    private static final long SMALLEST_NANOS = 15 * Nanos.MILLISECOND;
    private static final int LEVEL_SAMPLES = 6;

    private boolean watching;
    private long floorNanos;
    private long ceilingNanos;
    private long lowestNanos;
    private long seenNanos;
    private long reactedNanos;
    private int samples;

    /**
     * Starts to watch a rise between two samples, if it is a step and no other is being watched.
     *
     * @param queueNanos the queue that stood before the rise, which may yet drain and must not hide the step
     */
    void onRise(long oneWayNanos, long riseNanos, long queueNanos, long noiseNanos, long nowNanos) {
        if (watching || riseNanos <= Math.max(SMALLEST_NANOS, 2 * queueNanos) + 4 * noiseNanos) {
            return;
        }
        long slackNanos = riseNanos / 8 + 3 * noiseNanos;
        watching = true;
        floorNanos = oneWayNanos - slackNanos - queueNanos;
        ceilingNanos = oneWayNanos + slackNanos;
        lowestNanos = oneWayNanos;
        seenNanos = nowNanos;
        reactedNanos = Nanos.NEVER;
        samples = 0;
    }

    /** Returns true, once, when the step has proved to be the route's. */
    boolean onSample(long oneWayNanos, long sentNanos, long nowNanos) {
        watching &= oneWayNanos >= floorNanos && oneWayNanos <= ceilingNanos;
        if (!watching) {
            return false;
        }
        lowestNanos = Math.min(lowestNanos, oneWayNanos);
        // The window shrinks within a round trip of seeing the step, and a second one shows what that did.
        if (sentNanos > seenNanos) {
            reactedNanos = Math.min(reactedNanos, nowNanos);
        }
        watching = ++samples < LEVEL_SAMPLES || sentNanos < reactedNanos;
        return !watching;
    }

    /** Returns the lowest one-way delay since the step. */
    long levelNanos() {
        return lowestNanos;
    }
}
