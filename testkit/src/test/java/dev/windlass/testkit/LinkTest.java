package dev.windlass.testkit;

import static dev.windlass.testkit.Probe.MS;
import static dev.windlass.testkit.Probe.ids;
import static dev.windlass.testkit.Probe.ms;
import static dev.windlass.testkit.Probe.open;
import static dev.windlass.testkit.Probe.record;
import static dev.windlass.testkit.Probe.send;
import static dev.windlass.testkit.Probe.times;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.spi.VirtualTransport;
import dev.windlass.testkit.Probe.Arrival;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class LinkTest {
    private static final int COUNT = 20_000;

    private final SimNetwork net = SimNetwork.create(7);
    private final SimHost sender = net.host("sender");
    private VirtualTransport out;
    private SocketAddress target;
    private List<Arrival> arrivals;

    @BeforeEach
    void connect() throws IOException {
        out = open(sender, 0);
        VirtualTransport in = open(net.host("receiver"), 0);
        target = in.localAddress();
        arrivals = record(in);
    }

    /** Sends datagram n at n ms. */
    private void stream(Link link) {
        sender.uplink(link);
        for (int id = 0; id < COUNT; id++) {
            send(out, target, id, 8);
            net.runFor(ms(1));
        }
        net.runFor(Duration.ofMinutes(10));
    }

    /** Sends datagrams that take 1,000 bytes on the wire. */
    private void burst(int count) {
        IntStream.range(0, count).forEach(id -> send(out, target, id, 972));
    }

    private LongSummaryStatistics delays() {
        return arrivals.stream().mapToLong(a -> a.nanos() - a.id() * MS).summaryStatistics();
    }

    private double meanBurstLength() {
        long gaps = IntStream.range(1, arrivals.size())
                .filter(i -> arrivals.get(i).id() != arrivals.get(i - 1).id() + 1)
                .count();
        return (double) (COUNT - arrivals.size()) / gaps;
    }

    @Test
    void jitterIsUniformAroundTheDelay() {
        stream(Link.perfect().withDelay(ms(50)).withJitter(ms(5)));
        assertEquals(COUNT, arrivals.size());
        assertEquals(45e6, (double) delays().getMin(), 2e4);
        assertEquals(55e6, (double) delays().getMax(), 2e4);
        assertEquals(50e6, delays().getAverage(), 1e5);
    }

    @Test
    void jitterNeverMakesTheDelayNegative() {
        stream(Link.perfect().withDelay(ms(1)).withJitter(ms(5)));
        assertEquals(0, delays().getMin());
        assertEquals(6e6, (double) delays().getMax(), 2e4);
    }

    @Test
    void plainLossIsIndependentAndReplacesBursts() {
        stream(Link.perfect().withBurstLoss(0.5, 9).withLoss(0.2));
        assertEquals(0.8, (double) arrivals.size() / COUNT, 0.01);
        assertEquals(1.25, meanBurstLength(), 0.05);
    }

    @Test
    void burstLossHasTheGivenShareAndLength() {
        stream(Link.perfect().withBurstLoss(0.2, 4));
        assertEquals(0.8, (double) arrivals.size() / COUNT, 0.02);
        assertEquals(4, meanBurstLength(), 0.3);
    }

    @Test
    void duplicatesMayComeMinutesLate() {
        stream(Link.perfect().withDuplication(0.1, Duration.ofMinutes(3)));
        assertEquals(1.1, (double) arrivals.size() / COUNT, 0.01);
        assertEquals(COUNT, Set.copyOf(ids(arrivals)).size());
        assertEquals(179e9, (double) delays().getMax(), 1e9);
    }

    @Test
    void reorderingHoldsItsShareBack() {
        stream(Link.perfect().withReordering(0.1, ms(30)));
        assertEquals(COUNT, arrivals.size());
        assertEquals(30e6, (double) delays().getMax(), 1e3);
        assertEquals(3e6, delays().getAverage(), 3e5);
    }

    @Test
    void corruptionFlipsOneToThreeBitsOfEachCopySeparately() throws IOException {
        sender.uplink(Link.perfect().withCorruption(1).withDuplication(1));
        for (int i = 0; i < 500; i++) {
            send(out, target, 0, 4);
        }
        out.send(ByteBuffer.allocate(0), target);
        net.runFor(ms(1));
        assertEquals(1002, arrivals.size());
        assertEquals(
                Set.of(1, 2, 3),
                Set.copyOf(ids(arrivals.subList(0, 1000)).stream()
                        .map(Integer::bitCount)
                        .toList()));
    }

    @Test
    void datagramsOverTheLargestSizeAreLost() {
        sender.uplink(Link.perfect().withMaxDatagramSize(100));
        send(out, target, 1, 101);
        send(out, target, 2, 100);
        net.runFor(ms(1));
        assertEquals(List.of(2), ids(arrivals));
    }

    @Test
    void bandwidthCountsHeadersIsSharedBySocketsAndDropsTheTail() throws IOException {
        sender.uplink(Link.perfect().withBandwidth(8_000_000, 2000));
        burst(2);
        VirtualTransport other = open(sender, 0);
        send(other, target, 2, 972);
        send(other, target, 3, 972);
        net.runFor(ms(10));
        assertEquals(List.of(0, 1, 2), ids(arrivals));
        assertEquals(List.of(MS, 2 * MS, 3 * MS), times(arrivals));
    }

    @Test
    void aStandingQueueDrainsAtTheNewRate() {
        sender.uplink(Link.perfect().withBandwidth(800_000, 5000));
        burst(3);
        net.runFor(ms(5));
        sender.uplink(Link.perfect().withBandwidth(4_000_000, 0));
        burst(1);
        net.runFor(ms(50));
        assertEquals(List.of(6 * MS, 8 * MS, 10 * MS), times(arrivals));
    }

    @Test
    void liftingTheLimitEmptiesTheQueueInOrder() {
        sender.uplink(Link.perfect().withBandwidth(8, 5000));
        burst(3);
        sender.uplink(Link.perfect());
        send(out, target, 3, 8);
        net.runFor(ms(1));
        assertEquals(List.of(0, 1, 2, 3), ids(arrivals));
    }

    @Test
    void goingDownLosesTheQueueButNotWhatHasLeftIt() {
        sender.uplink(Link.perfect().withBandwidth(8_000_000, 5000).withDelay(ms(20)));
        burst(4);
        net.runFor(ms(1));
        sender.uplink(Link.down());
        burst(4);
        net.runFor(ms(100));
        assertEquals(List.of(21 * MS), times(arrivals));
        assertEquals(0, net.pool.heldBytes());
    }

    @Test
    void badSettingsAreRefusedByName() {
        Link link = Link.perfect();
        assertRefused("loss", () -> link.withLoss(20));
        assertRefused("corruption", () -> link.withCorruption(Double.NaN));
        assertRefused("duplication", () -> link.withDuplication(-0.1));
        assertRefused("delay", () -> link.withDelay(ms(-1)));
        assertRefused("jitter", () -> link.withJitter(Duration.ofSeconds(Long.MAX_VALUE)));
        assertRefused("meanBurstLength", () -> link.withBurstLoss(0.1, 0.5));
        assertRefused("at most 50%", () -> link.withBurstLoss(0.6, 1));
        assertRefused("bitsPerSecond", () -> link.withBandwidth(0, 1));
        assertRefused("queueBytes", () -> link.withBandwidth(1, -1));
        assertRefused("maxDatagramSize", () -> link.withMaxDatagramSize(0));
    }

    @Test
    void eachSettingSurvivesTheNextAndIsDescribed() {
        Link link = Link.perfect()
                .withDelay(ms(50))
                .withJitter(Duration.ofNanos(500_000))
                .withBurstLoss(0.07, 3)
                .withDuplication(0.01, ms(900))
                .withReordering(0.02)
                .withBandwidth(256_000, 9000)
                .withMaxDatagramSize(1280)
                .withCorruption(0.001);
        assertEquals(
                "Link[delay 50 ms, jitter 0.5 ms, loss 7% in bursts of 3, duplication 1% up to 900 ms late,"
                        + " reordering 2% by 40 ms, corruption 0.1%, 256 kbit/s with a queue of 9000 B,"
                        + " datagrams up to 1280 B]",
                link.withDelay(ms(50)).toString());
        assertEquals("Link[perfect]", Link.perfect().toString());
        assertEquals("Link[down]", Link.down().toString());
    }

    private static void assertRefused(String cause, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
