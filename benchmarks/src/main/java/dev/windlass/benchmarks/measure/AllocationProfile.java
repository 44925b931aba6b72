package dev.windlass.benchmarks.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/**
 * The calling thread's allocations, by who made them. It needs {@code -XX:-UseTLAB}: then Flight Recorder sees every
 * object, where it would otherwise sample.
 */
public final class AllocationProfile {
    private static final String EVENT = "jdk.ObjectAllocationOutsideTLAB";

    private final Recording recording = new Recording();
    private final Map<Allocator, Long> bytes = new EnumMap<>(Allocator.class);
    private final Map<String, Long> ownSites = new HashMap<>();

    /** Starts the recorder, with nothing to record yet. */
    public AllocationProfile() {
        recording.start();
    }

    public void start() {
        recording.enable(EVENT).withStackTrace();
    }

    public void stop() throws IOException {
        recording.stop();
        Path file = Files.createTempFile("allocations", ".jfr");
        recording.dump(file);
        recording.close();
        IdentityHashMap<RecordedStackTrace, List<String>> stacks = new IdentityHashMap<>();
        try (RecordingFile events = new RecordingFile(file)) {
            while (events.hasMoreEvents()) {
                RecordedEvent event = events.readEvent();
                if (event.getEventType().getName().equals(EVENT)
                        && event.getStackTrace() != null
                        && Thread.currentThread()
                                .getName()
                                .equals(event.getThread().getJavaName())) {
                    count(event, stacks.computeIfAbsent(event.getStackTrace(), AllocationProfile::describe));
                }
            }
        } finally {
            Files.delete(file);
        }
    }

    public long bytes(Allocator allocator) {
        return bytes.getOrDefault(allocator, 0L);
    }

    /** Describes the places where Windlass allocated most. */
    public List<String> largestOwnSites(int count) {
        return ownSites.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(count)
                .map(site -> site.getValue() + " B of " + site.getKey())
                .toList();
    }

    private void count(RecordedEvent event, List<String> stack) {
        String type = event.getClass("objectClass").getName();
        long size = event.getLong("allocationSize");
        Allocator allocator = Allocator.of(type, stack);
        bytes.merge(allocator, size, Long::sum);
        if (allocator == Allocator.WINDLASS) {
            String site = stack.stream()
                    .filter(frame -> frame.startsWith("dev.windlass."))
                    .findFirst()
                    .orElseThrow();
            ownSites.merge(type + " at " + site, size, Long::sum);
        }
    }

    private static List<String> describe(RecordedStackTrace trace) {
        return trace.getFrames().stream().map(AllocationProfile::describe).toList();
    }

    private static String describe(RecordedFrame frame) {
        return frame.getMethod().getType().getName() + "." + frame.getMethod().getName() + ":" + frame.getLineNumber();
    }
}
