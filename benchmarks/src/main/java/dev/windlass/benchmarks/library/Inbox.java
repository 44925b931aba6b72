package dev.windlass.benchmarks.library;

/** Hears of messages. A side reads the two leading numbers in place, so no library pays for a copy. */
@FunctionalInterface
public interface Inbox {
    void onMessage(int connection, int sizeBytes, long number, long stampNanos);
}
