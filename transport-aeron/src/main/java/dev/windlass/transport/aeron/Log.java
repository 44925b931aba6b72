package dev.windlass.transport.aeron;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Warnings, at most one in ten seconds, because peers can cause them. */
final class Log {
    private static final System.Logger LOGGER = System.getLogger("dev.windlass.transport.aeron");
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final AtomicLong NEXT_NANOS = new AtomicLong(System.nanoTime());

    private Log() {}

    static void warn(String text) {
        long nowNanos = System.nanoTime();
        long nextNanos = NEXT_NANOS.get();
        boolean due = nowNanos - nextNanos >= 0 && NEXT_NANOS.compareAndSet(nextNanos, nowNanos + PAUSE_NANOS);
        LOGGER.log(due ? System.Logger.Level.WARNING : System.Logger.Level.DEBUG, () -> printable(text));
    }

    /** For what peers cause in the ordinary course of things, such as leaving in the middle of a set-up. */
    static void debug(Throwable event) {
        LOGGER.log(System.Logger.Level.DEBUG, () -> printable(event.toString()));
    }

    // Aeron's errors can quote a peer's text.
    private static String printable(String text) {
        return text.replaceAll("[^ -~]", "?");
    }
}
