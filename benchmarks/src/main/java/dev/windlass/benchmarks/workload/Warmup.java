package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.measure.Meters;
import java.io.IOException;

/** Runs a load until the JIT compiler has finished with it. On few cores that takes some libraries much longer. */
final class Warmup {
    private static final long SLICE_NANOS = 200_000_000;
    private static final int QUIET_SLICES = 2;
    private static final long MOST_EXTRA_NANOS = 8_000_000_000L;

    interface Load {
        void runFor(long nanos) throws IOException;
    }

    private Warmup() {}

    static void run(long leastNanos, Load load) throws IOException {
        Deadline least = Deadline.afterNanos(leastNanos);
        Deadline most = Deadline.afterNanos(leastNanos == 0 ? 0 : leastNanos + MOST_EXTRA_NANOS);
        int quiet = 0;
        while (least.isAhead() || (quiet < QUIET_SLICES && most.isAhead())) {
            long before = Meters.backgroundCpuNanos();
            load.runFor(SLICE_NANOS);
            quiet = Meters.backgroundCpuNanos() - before < SLICE_NANOS / 10 ? quiet + 1 : 0;
        }
    }
}
