package dev.windlass.samples.demo;

import dev.windlass.samples.cli.Json;
import dev.windlass.samples.cli.Text;
import dev.windlass.samples.measure.Delays;
import dev.windlass.samples.measure.Summary;
import java.io.PrintWriter;
import java.util.List;

/** The demo's results, as a table and as JSON. */
record Report(List<Row> rows) {
    // It fits 80 columns, so the row with redundancy off leans on the name above it.
    private static final String LINE = "%-17s %5s %9s %10s %6s %5s %5s %5s %9s";

    boolean isKept() {
        return rows.stream().allMatch(row -> row.broken().isEmpty());
    }

    int exitCode() {
        return isKept() ? 0 : 1;
    }

    void printTable(PrintWriter out) {
        out.println(Text.format(LINE, "", "", "", "duplicates", "out of", "p50", "p99", "worst", "bytes on"));
        out.println(Text.format(LINE, "mode", "sent", "delivered", "delivered", "order", "ms", "ms", "ms", "the wire"));
        for (Row row : rows) {
            Summary summary = row.summary();
            out.println(Text.format(
                    LINE,
                    row.mode().redundancy() ? row.mode().label() : "  no redundancy",
                    summary.sent(),
                    summary.delivered(),
                    summary.duplicates(),
                    summary.outOfOrder(),
                    Delays.figure(summary.delays().percentile(50)),
                    Delays.figure(summary.delays().percentile(99)),
                    Delays.figure(summary.delays().percentile(100)),
                    Text.format("%,d", row.wireBytes())));
        }
        out.println();
        for (Row row : rows) {
            List<String> broken = row.broken();
            out.println(Text.format(
                    "%-6s %s: %s",
                    broken.isEmpty() ? "kept" : "BROKEN",
                    row.mode().label(),
                    row.mode().promise()));
            broken.forEach(how -> out.println("         " + Text.printable(how)));
        }
    }

    Json writeTo(Json json) {
        return json.put("ok", isKept())
                .put("modes", rows.stream().map(Report::toJson).toList());
    }

    private static Json toJson(Row row) {
        Json json = new Json()
                .put("mode", row.mode().delivery())
                .put("redundancy", row.mode().redundancy());
        return row.summary()
                .writeTo(json)
                .put("wireBytes", row.wireBytes())
                .put("kept", row.broken().isEmpty())
                .put("broken", row.broken());
    }
}
