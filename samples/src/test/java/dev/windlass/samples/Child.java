package dev.windlass.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process under test. Every wait is bounded, and closing kills it. */
final class Child implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 90;

    private final Process process;
    private final Path err = Files.createTempFile("windlass-child", ".err");
    private final BlockingQueue<Optional<String>> unread = new LinkedBlockingQueue<>();
    private final StringBuilder out = new StringBuilder();
    private boolean outEnded;

    Child(ProcessBuilder builder) throws IOException {
        // The JVM would announce these on standard error.
        builder.environment().keySet().removeIf(name -> name.matches("JAVA_TOOL_OPTIONS|(JDK)?_JAVA_OPTIONS"));
        process = builder.redirectError(err.toFile()).start();
        Thread reader = new Thread(this::readAll);
        reader.setDaemon(true);
        reader.start();
    }

    /** Reads on to a line that holds the pattern, and returns its last group. */
    String awaitLine(String regex) throws IOException, InterruptedException {
        Pattern pattern = Pattern.compile(regex);
        for (Optional<String> line = nextLine(); line.isPresent(); line = nextLine()) {
            Matcher matcher = pattern.matcher(line.get());
            if (matcher.find()) {
                return matcher.group(matcher.groupCount());
            }
        }
        return fail("no line with " + regex + " in " + outcome());
    }

    void typeAndEnd(String text) throws IOException {
        try (OutputStream in = process.getOutputStream()) {
            in.write(text.getBytes(UTF_8));
        }
    }

    /** Sends SIGTERM, which the JVM treats like Ctrl-C. Process.destroy would also close the pipes. */
    void interrupt() {
        process.toHandle().destroy();
    }

    Outcome outcome() throws IOException, InterruptedException {
        while (!outEnded) {
            nextLine();
        }
        assertTrue(process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS), "the process did not exit");
        return new Outcome(process.exitValue(), out.toString(), Files.readString(err));
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        Files.delete(err);
    }

    private Optional<String> nextLine() throws IOException, InterruptedException {
        Optional<String> line = unread.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
        if (line == null) {
            return fail("the process hangs, after printing:\n" + out + Files.readString(err));
        }
        line.ifPresent(text -> out.append(text).append('\n'));
        outEnded = line.isEmpty();
        return line;
    }

    private void readAll() {
        try (BufferedReader reader = process.inputReader(UTF_8)) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                unread.add(Optional.of(line));
            }
        } catch (IOException killed) {
            // The end of the output, all the same.
        } finally {
            unread.add(Optional.empty());
        }
    }
}
