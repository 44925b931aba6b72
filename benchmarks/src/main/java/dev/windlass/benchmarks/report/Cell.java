package dev.windlass.benchmarks.report;

import dev.windlass.benchmarks.library.Library;
import dev.windlass.benchmarks.measure.Metric;
import dev.windlass.benchmarks.measure.Readings;
import dev.windlass.benchmarks.measure.Summary;
import dev.windlass.benchmarks.workload.Workload;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All trials of one workload, library and JDK. The metrics are from the trials that did not fail. */
public record Cell(
        String workload,
        String table,
        Library library,
        String jdk,
        int trials,
        Map<Metric, Summary> metrics,
        List<String> notes,
        List<String> failures) {
    public static Cell of(Workload workload, Library library, String jdk, List<Readings> trials) {
        Readings all = new Readings();
        for (Readings trial : trials) {
            trial.samples().forEach((metric, values) -> values.forEach(value -> all.add(metric, value)));
            all.notes().addAll(trial.notes());
            all.failures().addAll(trial.failures());
        }
        Map<Metric, Summary> metrics = new EnumMap<>(Metric.class);
        all.samples().forEach((metric, values) -> metrics.put(metric, Summary.of(values)));
        return new Cell(
                workload.name(), workload.table(), library, jdk, trials.size(), metrics, all.notes(), all.failures());
    }

    /** Returns whether any trial failed, lost a message, or dropped or left out a client. */
    public boolean wentWrong() {
        return !failures.isEmpty()
                || Stream.of(Metric.LOST, Metric.DROPPED, Metric.NOT_JOINED)
                        .map(metrics::get)
                        .anyMatch(found -> found != null && found.max() > 0);
    }
}
