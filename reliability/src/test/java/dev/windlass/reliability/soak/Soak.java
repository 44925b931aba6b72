package dev.windlass.reliability.soak;

import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.EndpointStats;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The program behind {@code scripts/soak}. Its arguments are the minutes and the seed; a failure ends it at once. */
public final class Soak {
    private static final int ROUNDS = 8;
    private static final int READINGS_PER_LULL = 8;
    private static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(1) / Crowd.TICKS_PER_SECOND;
    private static final long DRAIN_NANOS = TimeUnit.MINUTES.toNanos(2);

    private final List<Gauge> gauges = List.of(
            new Gauge("heap KiB", 256, Soak::liveHeapKib),
            new Gauge("threads", 0, Thread::activeCount),
            new Gauge("open files", 0, () -> new File("/dev/fd").list().length));
    private final Crowd crowd;

    private Soak(long seed, long durationNanos) {
        long mostNanos = durationNanos + (ROUNDS + 1) * DRAIN_NANOS;
        crowd = new Crowd(seed, Math.toIntExact(mostNanos / TICK_NANOS));
    }

    public static void main(String[] arguments) throws InterruptedException {
        long durationNanos = TimeUnit.MINUTES.toNanos(Long.parseLong(arguments[0]));
        Soak soak = new Soak(Long.parseLong(arguments[1]), durationNanos);
        soak.play(durationNanos / ROUNDS);
        soak.drain();
        soak.report();
        soak.judge();
        soak.crowd.server.close();
        System.out.println("soak: passed");
    }

    private void play(long roundNanos) throws InterruptedException {
        long start = System.nanoTime();
        for (int round = 0; round < ROUNDS; round++) {
            long busyUntil = Math.max(start + roundNanos * (round + 1), System.nanoTime() + roundNanos / 2);
            while (System.nanoTime() < busyUntil) {
                tick(false);
            }
            long busyKib = liveHeapKib();
            lull(round);
            print(
                    "%5d s  joins %,d  busy: heap KiB %,d  lull: %s",
                    TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start),
                    crowd.joins,
                    busyKib,
                    gauges.stream().map(Gauge::latest).collect(Collectors.joining("  ")));
        }
    }

    /** A full crowd's heap swings by megabytes, which would hide a slow leak. */
    private void lull(int round) throws InterruptedException {
        long start = System.nanoTime();
        while (!crowd.isCalm()) {
            check(System.nanoTime() - start < DRAIN_NANOS, "a client or a large message is stuck");
            tick(true);
        }
        for (int reading = 0; reading < READINGS_PER_LULL; reading++) {
            for (int i = 0; i < Crowd.TICKS_PER_SECOND; i++) {
                tick(true);
            }
            gauges.forEach(gauge -> gauge.read(round));
        }
    }

    private void tick(boolean lull) throws InterruptedException {
        long tickEnd = System.nanoTime() + TICK_NANOS;
        crowd.tick(lull);
        pollUntil(tickEnd);
    }

    private void drain() throws InterruptedException {
        long start = System.nanoTime();
        while (!crowd.drain()) {
            check(System.nanoTime() - start < DRAIN_NANOS, "messages or endings are still owed after two minutes");
            pollUntil(System.nanoTime() + TICK_NANOS);
        }
    }

    private void pollUntil(long tickEnd) throws InterruptedException {
        crowd.poll();
        TimeUnit.NANOSECONDS.sleep((tickEnd - System.nanoTime()) / 2);
        crowd.poll();
        TimeUnit.NANOSECONDS.sleep(tickEnd - System.nanoTime());
    }

    private void report() {
        EndpointStats stats = crowd.server.stats();
        print("joins %,d, endings %s", crowd.joins, crowd.endings);
        print(
                "delivered %,d messages, %,d of them large, %,d MB: %s",
                crowd.delivered.values().stream().mapToLong(Long::longValue).sum(),
                crowd.largeMessages,
                crowd.deliveredBytes / 1_000_000,
                crowd.delivered);
        print(
                "server packets: sent %,d, lost %,d, duplicate %,d, invalid %,d",
                stats.packetsSent(), stats.packetsLost(), stats.duplicates(), stats.invalidPackets());
        gauges.forEach(gauge -> print("%s", gauge.summary()));
        print(
                "after the last client: heap KiB %,d, buffered bytes %,d; CPU %d s",
                liveHeapKib(),
                stats.bufferedBytes(),
                ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElse(Duration.ZERO)
                        .toSeconds());
    }

    private void judge() {
        EndpointStats stats = crowd.server.stats();
        check(gauges.stream().allMatch(Gauge::isFlat), "a resource grows");
        check(crowd.server.connections().isEmpty() && stats.pendingJoins() == 0, "the server still holds a client");
        check(stats.bufferedBytes() == 0, "the server still holds buffers");
        check(stats.packetsLost() > 0 && stats.duplicates() > 0, "the links did no harm");
        check(crowd.delivered.size() == Delivery.values().length, "a mode delivered nothing");
        check(crowd.endings.size() == Visit.Fate.values().length, "a kind of ending never came up");
        check(crowd.largeMessages > 0, "no large message arrived");
    }

    private static long liveHeapKib() {
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        return (runtime.totalMemory() - runtime.freeMemory()) / 1024;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the test class path.
    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    private static void check(boolean holds, String problem) {
        if (!holds) {
            throw new AssertionError(problem);
        }
    }
}
