package dev.windlass.samples.measure;

import dev.windlass.samples.cli.Text;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Each message's delay in milliseconds, in the order sent. A figure that does not exist is NaN. */
public final class Delays {
    private final double[] all;
    private final double[] arrived;
    private final double[] sorted;

    /** The first {@code warmUp} messages keep their own delays, and count toward no percentile or jitter. */
    Delays(double[] millis, int warmUp) {
        all = millis;
        arrived = Arrays.stream(millis, warmUp, millis.length)
                .filter(delay -> !Double.isNaN(delay))
                .toArray();
        sorted = Arrays.stream(arrived).sorted().toArray();
    }

    /** Writes a figure for a person, with as many decimals as matter. */
    public static String figure(double millis) {
        return Double.isNaN(millis) ? "-" : Text.format(millis < 9.995 ? "%.2f" : "%.0f", millis);
    }

    /** Like {@link #figure}, with the unit. */
    public static String describe(double millis) {
        return figure(millis) + (Double.isNaN(millis) ? "" : " ms");
    }

    /** Returns one message's delay. */
    public double of(int number) {
        return all[number];
    }

    /** Returns the nearest-rank percentile, among the messages that arrived: 0 is the least and 100 the worst. */
    public double percentile(int percent) {
        int rank = (int) (((long) sorted.length * percent + 99) / 100);
        return sorted.length == 0 ? Double.NaN : sorted[Math.max(rank, 1) - 1];
    }

    /** Returns the mean difference between one delay and the next. */
    public double jitter() {
        return IntStream.range(1, arrived.length)
                .mapToDouble(i -> Math.abs(arrived[i] - arrived[i - 1]))
                .average()
                .orElse(Double.NaN);
    }
}
