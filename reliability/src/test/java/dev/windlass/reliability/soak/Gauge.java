package dev.windlass.reliability.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongSupplier;

/** A resource that must stay flat. It is sampled in lulls, when the same few clients are all there is. */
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

    /** Data in flight only ever adds, so a lull's sample is the least of its readings. */
    void read(int lull) {
        if (lull == samples.size()) {
            samples.add(Long.MAX_VALUE);
        }
        samples.set(lull, Math.min(samples.get(lull), meter.getAsLong()));
    }

    String latest() {
        return String.format(Locale.ROOT, "%s %,d", name, samples.get(samples.size() - 1));
    }

    boolean isFlat() {
        return growth() <= allowedGrowth;
    }

    String summary() {
        return String.format(
                Locale.ROOT,
                "%s %s: %+d, where %d is allowed: %s",
                name,
                samples,
                growth(),
                allowedGrowth,
                isFlat() ? "flat" : "GROWS");
    }

    /** From the second sample to the last: until the first, classes still load. */
    private long growth() {
        return samples.get(samples.size() - 1) - samples.get(1);
    }
}
