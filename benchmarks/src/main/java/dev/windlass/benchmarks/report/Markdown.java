package dev.windlass.benchmarks.report;

import dev.windlass.benchmarks.measure.Metric;
import dev.windlass.benchmarks.measure.Summary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The tables. */
final class Markdown {
    private final Results results;
    private final StringBuilder text = new StringBuilder();

    private Markdown(Results results) {
        this.results = results;
    }

    static String of(Results results) {
        Markdown page = new Markdown(results);
        page.text.append("# Benchmark results\n\n`%s` took %d s on %s, with JDK %s and datagrams of up to %d B.\n"
                .formatted(
                        results.command().replaceAll("[`\\p{Cc}]", " "),
                        results.elapsedSeconds(),
                        escape(results.machine().text()),
                        escape(String.join(" and ", results.jdks())),
                        results.datagramBytes()));
        page.text.append("Each figure is a median, with the range in brackets.\n");
        results.cells().stream().map(Cell::table).distinct().forEach(page::table);
        results.jdks().forEach(page::targets);
        return page.text.toString();
    }

    private void table(String heading) {
        List<Cell> cells = results.cells().stream()
                .filter(cell -> cell.table().equals(heading))
                .toList();
        List<Metric> metrics = cells.stream()
                .flatMap(cell -> cell.metrics().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        List<List<String>> rows = new ArrayList<>();
        rows.add(
                Stream.concat(Stream.of("workload", "library"), metrics.stream().map(Metric::title))
                        .toList());
        for (Cell cell : cells) {
            String failed = cell.failures().isEmpty()
                    ? ""
                    : " (failed " + cell.failures().size() + " of " + cell.trials() + ")";
            List<String> row = new ArrayList<>(List.of(cell.workload(), entrant(cell) + failed));
            for (Metric metric : metrics) {
                Summary summary = cell.metrics().get(metric);
                row.add(summary == null ? "–" : summary.text());
            }
            rows.add(row);
        }
        section(heading, rows);
        List<String> remarks = cells.stream()
                .flatMap(cell -> Stream.concat(cell.failures().stream().map("failed: "::concat), cell.notes().stream())
                        .map(remark -> "- " + escape(cell.workload() + ", " + entrant(cell) + ": " + remark) + "\n"))
                .distinct()
                .toList();
        text.append(remarks.isEmpty() ? "" : "\n").append(String.join("", remarks));
    }

    private String entrant(Cell cell) {
        return cell.library().title() + (results.jdks().size() > 1 ? ", JDK " + cell.jdk() : "");
    }

    private void targets(String jdk) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("measure", "found", "target", "verdict"));
        for (Targets.Target target : Targets.of(results.on(jdk))) {
            rows.add(List.of(
                    target.measure(),
                    Summary.format(target.found()),
                    (target.atLeast() ? "≥ " : "≤ ") + Summary.format(target.bound()),
                    target.isMet() ? "met" : "MISSED"));
        }
        if (rows.size() > 1) {
            section("Targets on JDK " + jdk, rows);
        }
    }

    /** Pads the columns, so that the table also reads on a terminal. */
    private void section(String heading, List<List<String>> rows) {
        text.append("\n## ").append(escape(heading)).append("\n\n");
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], escape(row.get(i)).length());
            }
        }
        line(rows.get(0), widths, " ");
        line(Collections.nCopies(widths.length, ""), widths, "-");
        rows.subList(1, rows.size()).forEach(row -> line(row, widths, " "));
    }

    private void line(List<String> row, int[] widths, String padding) {
        for (int i = 0; i < widths.length; i++) {
            String value = escape(row.get(i));
            text.append("| ")
                    .append(value)
                    .append(padding.repeat(widths[i] - value.length()))
                    .append(' ');
        }
        text.append("|\n");
    }

    private static String escape(String plain) {
        return plain.replaceAll("\\p{Cc}", " ").replaceAll("[\\\\`*_|<\\[&]", "\\\\$0");
    }
}
