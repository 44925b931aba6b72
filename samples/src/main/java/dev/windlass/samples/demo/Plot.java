package dev.windlass.samples.demo;

import dev.windlass.samples.cli.Text;
import dev.windlass.samples.measure.Delays;
import dev.windlass.samples.measure.Summary;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.IntStream;

/** Draws each message's delay over time as SVG: a panel per mode, all on one scale. */
final class Plot {
    private static final int WIDTH = 900;
    private static final int LEFT = 70;
    private static final int RIGHT = WIDTH - 24;
    private static final int TOP = 92;
    private static final int PANEL_HEIGHT = 96;
    private static final int PANEL_PITCH = 140;

    private final StringBuilder svg = new StringBuilder();
    private final double seconds;
    private final double stepMillis;
    private final int steps;

    private Plot(List<Row> rows) {
        seconds = Math.max(
                        1,
                        rows.stream()
                                .mapToInt(row -> row.summary().sent())
                                .max()
                                .orElse(0))
                / (double) Lane.RATE_HZ;
        double worstMillis = rows.stream()
                .map(Row::summary)
                .flatMapToDouble(summary -> IntStream.range(0, summary.sent()).mapToDouble(summary.delays()::of))
                .filter(millis -> millis > 0)
                .max()
                .orElse(1);
        stepMillis = roundUp(worstMillis / 4);
        steps = (int) Math.ceil(worstMillis / stepMillis);
    }

    static String draw(List<Row> rows, String subtitle) {
        Plot plot = new Plot(rows);
        int bottom = TOP + (rows.size() - 1) * PANEL_PITCH + PANEL_HEIGHT;
        plot.svg.append(Text.format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d"
                     font-family="sans-serif" font-size="12" fill="#333">
                <rect width="100%%" height="100%%" fill="white"/>
                """, WIDTH, bottom + 58));
        plot.text(LEFT, 28, "font-size=\"17\" font-weight=\"bold\"", "The delay of each message, by delivery mode");
        plot.text(RIGHT, 28, "text-anchor=\"end\" fill=\"#d55e00\"", "a mark under the axis: never delivered");
        plot.text(LEFT, 48, "", subtitle);
        for (int i = 0; i < rows.size(); i++) {
            plot.panel(rows.get(i), TOP + i * PANEL_PITCH + PANEL_HEIGHT);
        }
        plot.timeAxis(bottom);
        return plot.svg.append("</svg>\n").toString();
    }

    private void panel(Row row, int baseline) {
        Summary summary = row.summary();
        Delays delays = summary.delays();
        svg.append("<g>\n");
        text(
                LEFT,
                baseline - PANEL_HEIGHT - 8,
                "font-size=\"13\" font-weight=\"bold\"",
                row.mode().label());
        text(
                RIGHT,
                baseline - PANEL_HEIGHT - 8,
                "text-anchor=\"end\"",
                Text.format(
                        "%d of %d delivered, p50 %s, p99 %s",
                        summary.delivered(),
                        summary.sent(),
                        Delays.describe(delays.percentile(50)),
                        Delays.describe(delays.percentile(99))));
        for (int step = 0; step <= steps; step++) {
            double y = baseline - height(step * stepMillis);
            path("grid", step == 0 ? "#888" : "#e4e4e4", 1, Text.format("M%d %.1fH%d", LEFT, y, RIGHT));
            text(LEFT - 6, y + 4, "text-anchor=\"end\" font-size=\"11\"", label(step * stepMillis) + " ms");
        }
        StringBuilder bars = new StringBuilder();
        StringBuilder gaps = new StringBuilder();
        for (int number = 0; number < summary.sent(); number++) {
            double x = x((number + 0.5) / Lane.RATE_HZ);
            if (Double.isNaN(delays.of(number))) {
                gaps.append(Text.format("M%.2f %dv6", x, baseline + 2));
            } else {
                bars.append(Text.format("M%.2f %dv-%.1f", x, baseline, height(delays.of(number))));
            }
        }
        double barWidth = Math.max(0.3, Math.min(8, x(1.0 / Lane.RATE_HZ) - LEFT));
        path("delivered", "#2b7bba", barWidth, bars.toString());
        path("missing", "#d55e00", barWidth, gaps.toString());
        svg.append("</g>\n");
    }

    private void timeAxis(int baseline) {
        double step = roundUp(seconds / 10);
        for (int i = 0; i * step <= seconds * 1.001; i++) {
            text(x(i * step), baseline + 26, "text-anchor=\"middle\"", label(i * step) + " s");
        }
        text((LEFT + RIGHT) / 2.0, baseline + 46, "text-anchor=\"middle\"", "when the message was sent");
    }

    private double x(double atSeconds) {
        return LEFT + atSeconds / seconds * (RIGHT - LEFT);
    }

    private double height(double millis) {
        return millis / (steps * stepMillis) * PANEL_HEIGHT;
    }

    private void path(String kind, String colour, double width, String outline) {
        svg.append(Text.format(
                "<path class=\"%s\" stroke=\"%s\" stroke-width=\"%.2f\" d=\"%s\"/>\n", kind, colour, width, outline));
    }

    private void text(double x, double y, String attributes, String text) {
        String escaped =
                Text.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        svg.append(Text.format("<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, escaped));
    }

    private static String label(double value) {
        return new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    }

    /** Rounds up to 1, 2 or 5 times a power of ten. */
    private static double roundUp(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(value)));
        double lead = value / power;
        return power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
    }
}
