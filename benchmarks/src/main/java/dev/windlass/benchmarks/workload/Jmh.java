package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.measure.Metric;
import dev.windlass.benchmarks.measure.Readings;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs one JMH benchmark in one fork, with the GC profiler. Each iteration is a sample. */
final class Jmh {
    private static final int ITERATIONS = 3;

    private Jmh() {}

    static Readings run(Trial trial, String method) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(Pattern.quote(".micro." + method) + "$")
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(ITERATIONS)
                .warmupTime(TimeValue.nanoseconds(trial.warmupNanos() / ITERATIONS))
                .measurementIterations(ITERATIONS)
                .measurementTime(TimeValue.nanoseconds(trial.sampleNanos() / ITERATIONS))
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .build();
        Readings readings = new Readings();
        for (BenchmarkResult fork : new Runner(options).runSingle().getBenchmarkResults()) {
            for (IterationResult iteration : fork.getIterationResults()) {
                var allocated =
                        Objects.requireNonNull(iteration.getSecondaryResults().get("gc.alloc.rate.norm"));
                readings.add(Metric.NANOS_PER_CALL, iteration.getPrimaryResult().getScore())
                        .add(Metric.HEAP_PER_CALL, allocated.getScore());
            }
        }
        return readings;
    }
}
