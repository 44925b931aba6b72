package dev.windlass.benchmarks.workload;

import java.util.concurrent.TimeUnit;

/** A moment on {@link System#nanoTime()}. */
record Deadline(long nanos) {
    static Deadline afterNanos(long nanos) {
        return new Deadline(System.nanoTime() + nanos);
    }

    static Deadline afterSeconds(int seconds) {
        return afterNanos(TimeUnit.SECONDS.toNanos(seconds));
    }

    boolean isAhead() {
        return System.nanoTime() - nanos < 0;
    }

    /** Throws if the moment has passed. */
    void check(String awaited) {
        if (!isAhead()) {
            throw new IllegalStateException("timed out waiting for " + awaited);
        }
    }
}
