package dev.windlass.reliability;

import java.time.Duration;

/** One connection's figures, live and readable from any thread. */
public interface ConnectionStats extends TrafficStats {
    /** Returns the smoothed round-trip time. */
    Duration rtt();

    /** Returns the mean deviation of the round-trip time. */
    Duration jitter();

    /** Returns the share of recently sent packets that were lost, from 0 to 1. */
    double loss();

    /** Returns the bytes sent per second, over about the last second. */
    long sendRate();
}
