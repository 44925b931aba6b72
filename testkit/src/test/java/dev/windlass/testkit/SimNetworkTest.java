package dev.windlass.testkit;

import static dev.windlass.testkit.Probe.MS;
import static dev.windlass.testkit.Probe.drain;
import static dev.windlass.testkit.Probe.ms;
import static dev.windlass.testkit.Probe.open;
import static dev.windlass.testkit.Probe.record;
import static dev.windlass.testkit.Probe.send;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.spi.VirtualTransport;
import dev.windlass.testkit.Probe.Arrival;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimNetworkTest {
    private final SimNetwork net = SimNetwork.create(4711);
    private final List<Long> runs = new ArrayList<>();

    private void note() {
        runs.add(net.nanoTime());
    }

    @Test
    void tasksRunByTimeThenBySchedulingUnlessCancelled() {
        record Planned(int id, int millis, SimNetwork.Task task) {}
        SplittableRandom random = new SplittableRandom(1);
        List<Planned> planned = new ArrayList<>();
        List<Integer> ran = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            int id = i;
            int millis = random.nextInt(200);
            planned.add(new Planned(id, millis, net.after(ms(millis), () -> ran.add(id))));
            if (i % 3 == 0) {
                planned.remove(random.nextInt(planned.size())).task().cancel();
            }
        }
        net.runFor(ms(200));
        planned.sort(Comparator.comparingInt(Planned::millis));
        assertEquals(planned.stream().map(Planned::id).toList(), ran);
    }

    @Test
    void aPeriodicTaskRunsUntilItCancelsItself() {
        AtomicReference<SimNetwork.Task> task = new AtomicReference<>();
        task.set(net.every(ms(10), () -> {
            note();
            if (runs.size() == 3) {
                task.get().cancel();
            }
        }));
        net.runFor(ms(20));
        assertEquals(2, runs.size());
        net.runFor(ms(75));
        assertEquals(List.of(10 * MS, 20 * MS, 30 * MS), runs);
        assertEquals(95 * MS, net.nanoTime());
    }

    @Test
    void runUntilStopsAsSoonAsTheConditionHolds() {
        net.every(ms(10), this::note);
        net.runUntil(() -> runs.size() == 2, Duration.ofSeconds(Long.MAX_VALUE));
        assertEquals(20 * MS, net.nanoTime());
        net.runUntil(() -> net.nanoTime() >= 25 * MS, ms(5));
    }

    @Test
    void aConditionThatNeverHoldsNamesTheSeed() {
        AssertionError failure = assertThrows(AssertionError.class, () -> net.runUntil(() -> false, ms(30)));
        assertTrue(failure.getMessage().contains("seed 4711"), failure.getMessage());
        assertEquals(30 * MS, net.nanoTime());
    }

    @Test
    void anExceptionKeepsItsTypeNamesTheSeedAndLeavesTheNetworkUsable() {
        net.after(ms(1), () -> net.runFor(ms(1)));
        net.after(ms(2), this::note);
        Exception failure = assertThrows(IllegalStateException.class, () -> net.runFor(ms(5)));
        assertTrue(failure.getSuppressed()[0].getMessage().contains("seed 4711"));
        net.runFor(ms(5));
        assertEquals(List.of(2 * MS), runs);
    }

    @Test
    void timesThatCannotWorkAreRefused() {
        assertThrows(IllegalArgumentException.class, () -> net.every(Duration.ZERO, this::note));
        assertThrows(IllegalArgumentException.class, () -> net.after(ms(-1), this::note));
        assertThrows(IllegalArgumentException.class, () -> net.runFor(ms(-1)));
    }

    @Test
    void equalSeedsGiveEqualTracesWhateverTheContent() throws IOException {
        assertEquals(trace(1, 0), trace(1, -1));
        assertNotEquals(trace(1, 0), trace(2, 0));
    }

    private static List<String> trace(long seed, int content) throws IOException {
        SimNetwork net = SimNetwork.create(seed);
        Link rough = Link.perfect()
                .withJitter(ms(9))
                .withBurstLoss(0.2, 2)
                .withDuplication(0.2, ms(90))
                .withReordering(0.2)
                .withCorruption(0.5)
                .withBandwidth(200_000, 500);
        VirtualTransport out = open(net.host("a").uplink(rough), 0);
        VirtualTransport in = open(net.host("b").downlink(rough), 0);
        List<Arrival> arrivals = record(in);
        net.every(ms(1), () -> send(out, in.localAddress(), content, 4));
        net.runFor(ms(500));
        return arrivals.stream()
                .map(a -> a.nanos() + " flipped " + (a.id() ^ content))
                .toList();
    }

    @Test
    void anArrivalReplacesADrivenTransportsTimer() throws IOException {
        VirtualTransport transport = open(net.host("a"), 0);
        transport.drive(() -> {
            note();
            return runs.size() < 3 ? 10 * MS : Long.MAX_VALUE;
        });
        net.after(ms(4), () -> send(transport, transport.localAddress(), 1, 4));
        net.runFor(ms(100));
        assertEquals(List.of(0L, 4 * MS, 14 * MS), runs);
        assertEquals(Timeline.NEVER, net.timeline.nextDue());
    }

    @Test
    void wakeUpsCoalesceAndOneDuringAStepGivesAnother() throws IOException {
        VirtualTransport transport = open(net.host("a"), 0);
        transport.drive(() -> {
            note();
            if (runs.size() == 2) {
                transport.wakeUp();
            }
            return Long.MAX_VALUE;
        });
        net.runFor(ms(1));
        IntStream.range(0, 5).forEach(i -> transport.wakeUp());
        net.runFor(ms(1));
        assertEquals(List.of(0L, MS, MS + 1000), runs);
    }

    @Test
    void timeMovesUnderAStepThatAlwaysHasWork() throws IOException {
        open(net.host("a"), 0).drive(() -> {
            note();
            return 0;
        });
        net.runFor(Duration.ofNanos(2000));
        assertEquals(List.of(0L, 1000L, 2000L), runs);
    }

    @Test
    void timeMovesUnderAnEndlessEchoWithNoDelay() throws IOException {
        VirtualTransport transport = open(net.host("a"), 0);
        transport.drive(() -> {
            drain(transport).forEach(arrival -> send(transport, arrival.from(), 0, 4));
            return Long.MAX_VALUE;
        });
        send(transport, transport.localAddress(), 0, 4);
        net.runFor(ms(1));
        assertEquals(1002, net.host("a").packetsSent());
    }

    @Test
    void runUntilClosedEndsWithTheStepThatCloses() throws IOException {
        VirtualTransport transport = open(net.host("a"), 0);
        transport.drive(() -> {
            note();
            transport.runUntilClosed();
            if (runs.size() == 3) {
                transport.close();
                transport.wakeUp();
            }
            return MS;
        });
        transport.runUntilClosed();
        assertEquals(2 * MS, net.nanoTime());
        net.runFor(ms(10));
        assertEquals(3, runs.size());
    }

    @Test
    void aTransportThatNeverClosesFailsInsteadOfHanging() throws IOException {
        AssertionError failure = assertThrows(AssertionError.class, open(net.host("a"), 0)::runUntilClosed);
        assertTrue(failure.getMessage().contains("seed 4711"), failure.getMessage());
    }
}
