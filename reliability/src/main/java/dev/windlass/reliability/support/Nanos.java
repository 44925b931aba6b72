package dev.windlass.reliability.support;

/** Units of time. The engine's clock starts well above zero, so 0 can stand for "long ago". */
public final class Nanos {
    public static final long MILLISECOND = 1_000_000;
    public static final long SECOND = 1_000_000_000;
    public static final long NEVER = DeadlineHeap.NEVER;

    private Nanos() {}

    public static long clamp(long value, long least, long most) {
        return Math.max(least, Math.min(most, value));
    }
}
