package dev.windlass.reliability.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.Endpoint;
import dev.windlass.testkit.SimNetwork;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.platform.commons.JUnitException;
import org.opentest4j.AssertionFailedError;

/** Runs a main class of the tests in a JVM of its own, with a heap of 64 MB. */
final class ChildJvm {
    private static final Duration LIMIT = ofMinutes(10);

    private ChildJvm() {}

    /** Returns all that the child printed, once it has exited by itself with status 0. */
    static String run(Path folder, Class<?> main, String... args) throws IOException, InterruptedException {
        Path output = Files.createTempFile(folder, main.getSimpleName(), ".txt");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:+UseSerialGC",
                "-XX:MarkSweepDeadRatio=0",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                classPath(),
                main.getName()));
        command.addAll(List.of(args));
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean exited = child.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
            String text = new String(Files.readAllBytes(output), UTF_8);
            assertTrue(exited && child.exitValue() == 0, (exited ? "the child failed:\n" : "the child hung:\n") + text);
            return text;
        } finally {
            child.destroyForcibly();
        }
    }

    /** Returns the bytes that survive a collection. */
    static long liveHeapBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private static String classPath() {
        return Stream.of(
                        ChildJvm.class,
                        Endpoint.class,
                        PacketHeader.class,
                        SimNetwork.class,
                        LoopbackWorld.nio().getClass(),
                        Assertions.class,
                        AssertionFailedError.class,
                        JUnitException.class)
                .map(ChildJvm::location)
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static String location(Class<?> type) {
        try {
            return Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new AssertionError(e);
        }
    }
}
