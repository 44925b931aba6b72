package dev.windlass.reliability;

import java.time.Duration;

/**
 * One connection's figures, live and readable from any thread. Times and loss are zero until the peer has answered.
 *
 * <pre>{@code
 * ConnectionStats stats = connection.stats();
 * String overlay = "%d ms, %.0f%% loss".formatted(stats.rtt().toMillis(), 100 * stats.loss());
 * }</pre>
 *
 * <p>Not for programs to implement: later releases may add methods.
 */
public interface ConnectionStats extends TrafficStats {
    /** Returns the smoothed round-trip time. */
    Duration rtt();

    /** Returns the mean deviation of the round-trip time. */
    Duration jitter();

    /** Returns the share of the packets that this end sent lately that were lost, from 0 to 1. */
    double loss();

    /**
     * Returns the bytes (not bits) sent a second, over about the last second and counted as in {@link #bytesSent()}.
     * For the other direction, sample {@link #bytesReceived()}.
     */
    long sendRate();
}
