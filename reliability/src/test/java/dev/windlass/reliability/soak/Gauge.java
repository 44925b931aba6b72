package dev.windlass.reliability.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;

/** A resource that must stay flat. Medians are compared, because data in flight makes single samples jump. */
final class Gauge {
    private final String name;
    private final long allowedGrowth;
    private final LongSupplier meter;
    private final List<Long> samples = new ArrayList<>();

    Gauge(String name, long allowedGrowth, LongSupplier meter) {
        this.name = name;
        this.allowedGrowth = allowedGrowth;
        this.meter = meter;
    }

    String sample() {
        long value = meter.getAsLong();
        samples.add(value);
        return String.format(Locale.ROOT, "%s %,d", name, value);
    }

    /** The first quarter is left out: classes load and pools fill. */
    boolean isFlat() {
        return median(3) - median(1) <= allowedGrowth;
    }

    String summary() {
        return String.format(
                Locale.ROOT,
                "%s, median of each quarter: %,d  %,d  %,d  %,d (the last may exceed the second by %,d): %s",
                name,
                median(0),
                median(1),
                median(2),
                median(3),
                allowedGrowth,
                isFlat() ? "flat" : "GROWS");
    }

    private long median(int quarter) {
        List<Long> part = samples.subList(samples.size() * quarter / 4, samples.size() * (quarter + 1) / 4).stream()
                .sorted()
                .toList();
        return part.get(part.size() / 2);
    }
}
