package dev.windlass.benchmarks.relay;

/**
 * One direction of a path.
 *
 * @param jitterMillis the delay varies evenly by this much, up and down
 * @param loss the chance that a datagram is lost, each on its own
 * @param bitsPerSecond the bottleneck's rate, headers included, or 0 for none
 * @param queueBytes what may wait at the bottleneck
 */
public record Shape(int delayMillis, int jitterMillis, double loss, long bitsPerSecond, int queueBytes) {}
