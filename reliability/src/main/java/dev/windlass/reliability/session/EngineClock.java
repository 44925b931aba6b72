package dev.windlass.reliability.session;

import java.util.function.LongSupplier;

/** The transport's clock, moved so that it is positive and never wraps: deadlines can then be compared directly. */
public final class EngineClock implements LongSupplier {
    private static final long START_NANOS = 1L << 50;

    private final LongSupplier outer;
    private final long originNanos;

    public EngineClock(LongSupplier outer) {
        this.outer = outer;
        originNanos = outer.getAsLong() - START_NANOS;
    }

    @Override
    public long getAsLong() {
        return outer.getAsLong() - originNanos;
    }

    /** Converts to the clock that the program and the peer see. */
    public long toOuter(long engineNanos) {
        return engineNanos + originNanos;
    }
}
