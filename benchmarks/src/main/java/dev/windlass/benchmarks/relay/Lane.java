package dev.windlass.benchmarks.relay;

import java.util.SplittableRandom;

/** Decides the fate of one flow's datagrams in one direction. Jitter lets close ones overtake each other. */
final class Lane {
    static final long DROPPED = -1;

    private final Shape shape;
    private final SplittableRandom random;
    private long bottleneckFreeNanos;

    Lane(Shape shape, long seed) {
        this.shape = shape;
        random = new SplittableRandom(seed);
    }

    /** Returns when the datagram arrives, or {@link #DROPPED}. Times are never negative. */
    long admit(long nowNanos, int wireBytes, boolean mayLose) {
        long leavesNanos = nowNanos;
        if (shape.bitsPerSecond() > 0) {
            leavesNanos = Math.max(nowNanos, bottleneckFreeNanos) + nanosFor(wireBytes);
            if (leavesNanos - nowNanos > nanosFor(shape.queueBytes())) {
                return DROPPED;
            }
            bottleneckFreeNanos = leavesNanos;
        }
        // Loss comes after the bottleneck, so a lost datagram has used its share of it.
        if (mayLose && random.nextDouble() < shape.loss()) {
            return DROPPED;
        }
        double delayMillis = shape.delayMillis() + shape.jitterMillis() * random.nextDouble(-1, 1);
        return leavesNanos + (long) (delayMillis * 1e6);
    }

    private long nanosFor(int bytes) {
        return bytes * 8_000_000_000L / shape.bitsPerSecond();
    }
}
