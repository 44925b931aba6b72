package dev.windlass.benchmarks.measure;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What one trial found. A trial with a failure has nothing else. */
public record Readings(Map<Metric, List<Double>> samples, List<String> notes, List<String> failures) {
    public Readings() {
        this(new EnumMap<>(Metric.class), new ArrayList<>(), new ArrayList<>());
    }

    public static Readings failed(String reason) {
        Readings readings = new Readings();
        // A reason may quote a library or its peer, and ends up on a terminal.
        readings.failures.add(reason.replaceAll("[\\p{Cc}\\p{Cf}]+", " "));
        return readings;
    }

    public Readings add(Metric metric, double value) {
        if (!Double.isFinite(value)) {
            throw new IllegalStateException("too little happened to measure " + metric.title());
        }
        samples.computeIfAbsent(metric, unused -> new ArrayList<>()).add(value);
        return this;
    }

    public Readings note(String note) {
        notes.add(note);
        return this;
    }
}
