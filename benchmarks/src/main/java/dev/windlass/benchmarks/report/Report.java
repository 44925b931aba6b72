package dev.windlass.benchmarks.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A run's files. */
public final class Report {
    private static final Gson JSON = new GsonBuilder().setPrettyPrinting().create();

    private Report() {}

    public static Results read(Path file) throws IOException {
        try {
            Results results = JSON.fromJson(Files.readString(file), Results.class);
            if (results == null || results.cells() == null || results.machine() == null) {
                throw new JsonParseException("it has no cells or no machine");
            }
            return results;
        } catch (JsonParseException e) {
            throw new IllegalArgumentException(file + " is not a run's results.json: " + e.getMessage(), e);
        }
    }

    /** Writes the JSON, the Markdown and every chart that has data, and returns the Markdown. */
    public static String write(Results results, Path folder) throws IOException {
        Files.createDirectories(folder);
        Files.writeString(folder.resolve("results.json"), JSON.toJson(results) + "\n");
        String markdown = Markdown.of(results);
        Files.writeString(folder.resolve("results.md"), markdown);
        for (String jdk : results.jdks()) {
            String suffix = jdk.equals(results.jdks().get(0)) ? "" : "-jdk" + jdk.replaceAll("[^\\w.]", "_");
            for (Chart chart : Chart.standard(results.on(jdk))) {
                String footer = "Medians, with their ranges as lines. Loopback, JDK " + jdk + ", "
                        + results.machine().text() + ".";
                Files.writeString(folder.resolve(chart.name() + suffix + ".svg"), new BarPainter(chart).paint(footer));
            }
        }
        return markdown;
    }
}
