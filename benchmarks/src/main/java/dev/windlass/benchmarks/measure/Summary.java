package dev.windlass.benchmarks.measure;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Samples, with their median and range. */
public record Summary(double median, double min, double max, List<Double> samples) {
    public static Summary of(List<Double> samples) {
        if (samples.isEmpty()) {
            throw new IllegalArgumentException("there are no samples");
        }
        List<Double> sorted = samples.stream().sorted().toList();
        int count = sorted.size();
        double median = (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2;
        return new Summary(median, sorted.get(0), sorted.get(count - 1), List.copyOf(samples));
    }

    /** Rounds to three digits, but keeps a whole number whole and stops at the thousandth. */
    public static String format(double value) {
        if (Math.abs(value) >= 100 || value == Math.rint(value)) {
            return String.format(Locale.ROOT, "%,d", Math.round(value));
        }
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
        int decimals = Math.min(3, 3 - (rounded.precision() - rounded.scale()));
        return String.format(Locale.ROOT, "%." + decimals + "f", rounded);
    }

    /** Returns such as {@code 3.10 (2.95–3.21)}, without the range if its ends read the same. */
    public String text() {
        return format(min).equals(format(max))
                ? format(median)
                : format(median) + " (" + format(min) + "–" + format(max) + ")";
    }
}
