package dev.windlass.reliability.rogue;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.Endpoint;
import dev.windlass.testkit.SimNetwork;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHeapTest {
    @Test
    void tenThousandUnfinishedMessagesLeaveA64MegabyteServerServing(@TempDir Path directory) throws Exception {
        // Patched into the module, a test class gives the main classes as its source.
        List<String> classPath = new ArrayList<>(List.of("target/test-classes"));
        for (Class<?> each : List.of(PacketHeader.class, Endpoint.class, SimNetwork.class)) {
            classPath.add(Path.of(each.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        Path output = directory.resolve("output");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        String.join(File.pathSeparator, classPath),
                        Hoarders.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertTrue(child.waitFor(5, TimeUnit.MINUTES), "the child did not end");
        } finally {
            child.destroyForcibly();
        }
        assertEquals(0, child.exitValue(), Files.readString(output));
        assertEquals(
                List.of(
                        "past its credit: PROTOCOL_ERROR, little held",
                        "within its credit: open, little held",
                        "in single bytes: PROTOCOL_ERROR, little held"),
                Files.readAllLines(output).stream()
                        .filter(line -> line.endsWith(" held"))
                        .toList());
    }
}
