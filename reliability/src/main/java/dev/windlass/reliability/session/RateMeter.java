package dev.windlass.reliability.session;

import dev.windlass.reliability.support.Nanos;

/** Bytes a second, over about the last second. */
final class RateMeter {
    private long secondStartNanos;
    private long thisSecondBytes;
    private long lastSecondBytes;

    void add(int sizeBytes, long nowNanos) {
        roll(nowNanos);
        thisSecondBytes += sizeBytes;
    }

    long bytesPerSecond(long nowNanos) {
        roll(nowNanos);
        double overlap = 1 - (double) Math.max(0, nowNanos - secondStartNanos) / Nanos.SECOND;
        return thisSecondBytes + (long) (lastSecondBytes * overlap);
    }

    private void roll(long nowNanos) {
        long seconds = (nowNanos - secondStartNanos) / Nanos.SECOND;
        if (seconds > 0) {
            lastSecondBytes = seconds == 1 ? thisSecondBytes : 0;
            thisSecondBytes = 0;
            secondStartNanos = seconds == 1 ? secondStartNanos + Nanos.SECOND : nowNanos;
        }
    }
}
