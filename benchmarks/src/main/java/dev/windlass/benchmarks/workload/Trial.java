package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.library.Library;

/**
 * One run of one workload with one library.
 *
 * @param scratch the path of the run's folder for temporary files
 */
public record Trial(
        String workload,
        Library library,
        long warmupNanos,
        long sampleNanos,
        int datagramBytes,
        long seed,
        String scratch) {}
