package dev.windlass.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a run ran on. */
public record Machine(String processor, int cores, String system) {
    public static Machine current() throws IOException {
        Path info = Path.of("/proc/cpuinfo");
        String processor = System.getProperty("os.arch");
        if (Files.isReadable(info)) {
            processor = Files.readAllLines(info).stream()
                    .filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse(processor);
        }
        return new Machine(processor, Runtime.getRuntime().availableProcessors(), System.getProperty("os.name"));
    }

    public String text() {
        return cores + " cores of " + processor + ", " + system;
    }
}
