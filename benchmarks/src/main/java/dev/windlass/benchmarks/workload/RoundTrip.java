package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.library.Messages;
import dev.windlass.benchmarks.measure.Metric;
import dev.windlass.benchmarks.measure.Readings;
import dev.windlass.benchmarks.measure.Sequence;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** One message in flight, echoed. Both threads spin. */
final class RoundTrip extends Pair.Script {
    private static final int SIZE_BYTES = 32;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Trial trial;
    private final Echo echo = new Echo(SIZE_BYTES);
    private final byte[] message = Messages.blank(SIZE_BYTES);
    private final Sequence replies = new Sequence(1, SIZE_BYTES);
    private final Histogram nanos = new Histogram(2 * PATIENCE_NANOS, 3);
    private long sent;
    private double cpuPercent;

    private RoundTrip(Trial trial) {
        this.trial = trial;
    }

    static Readings run(Trial trial) throws InterruptedException {
        RoundTrip client = new RoundTrip(trial);
        new Pair(trial, 1, null).run(client, client.echo);
        client.replies.verify(client.sent);
        return new Readings()
                .add(Metric.P50_MICROS, client.nanos.getValueAtPercentile(50) / 1e3)
                .add(Metric.P99_MICROS, client.nanos.getValueAtPercentile(99) / 1e3)
                .add(Metric.CPU_SHARE, client.cpuPercent);
    }

    @Override
    public void onMessage(int connection, int sizeBytes, long number, long stampNanos) {
        nanos.recordValue(System.nanoTime() - stampNanos);
        replies.onMessage(connection, sizeBytes, number);
    }

    @Override
    void run() throws IOException {
        Warmup.run(trial.warmupNanos(), this::pingFor);
        nanos.reset();
        long cpuNanos = cpuNanos() + echo.cpuNanos();
        long startNanos = System.nanoTime();
        pingFor(trial.sampleNanos());
        cpuPercent = 100.0 * (cpuNanos() + echo.cpuNanos() - cpuNanos) / (2 * (System.nanoTime() - startNanos));
        echo.stop();
    }

    private void pingFor(long durationNanos) throws IOException {
        Deadline end = Deadline.afterNanos(durationNanos);
        do {
            ping();
        } while (end.isAhead());
    }

    private void ping() throws IOException {
        long startNanos = System.nanoTime();
        Messages.label(message, sent++, startNanos);
        boolean taken = false;
        for (int polls = 1; replies.count() < sent; polls++) {
            taken = taken || side().trySend(0, message);
            side().poll();
            if (polls % 1024 == 0 && System.nanoTime() - startNanos > PATIENCE_NANOS) {
                throw new IllegalStateException("timed out waiting for echo " + (sent - 1));
            }
        }
    }
}
