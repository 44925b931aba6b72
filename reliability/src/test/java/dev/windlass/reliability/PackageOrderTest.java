package dev.windlass.reliability;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackageOrderTest {
    private static final Path ROOT = Path.of("src/main/java/dev/windlass/reliability");
    private static final Map<String, Integer> ROWS = Map.of(
            "support",
            0,
            "",
            1,
            "wire",
            2,
            "protect",
            3,
            "recovery",
            3,
            "handshake",
            4,
            "channel",
            4,
            "session",
            5,
            "engine",
            6);
    private static final Pattern REFERENCE =
            Pattern.compile("dev\\.windlass\\.reliability\\.(?:([a-z]+)\\.)?([A-Z]\\w*)");

    @Test
    void eachPackageUsesOnlyRowsBelowItSaveForTheBuilder() throws IOException {
        Set<String> upward = new TreeSet<>();
        try (Stream<Path> files = Files.walk(ROOT)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String from = ROOT.relativize(file.getParent()).toString();
                for (Matcher use = REFERENCE.matcher(Files.readString(file)); use.find(); ) {
                    String to = use.group(1) == null ? "" : use.group(1);
                    if (!to.equals(from) && ROWS.get(to) >= ROWS.get(from)) {
                        upward.add(file.getFileName() + " uses " + use.group(2));
                    }
                }
            }
        }
        assertEquals(
                Set.of("Endpoint.java uses Engine", "Endpoint.java uses Identity", "Endpoint.java uses Settings"),
                upward);
    }
}
