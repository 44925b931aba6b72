package dev.windlass.reliability.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Receipt;
import dev.windlass.testkit.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReceiptTest {
    @ParameterizedTest
    @EnumSource
    void everyTrackedMessageGetsOneReceiptAndDeliveredIsNeverFalse(Delivery delivery) {
        Pair pair = new Pair(
                1, GameTraffic.path(50).withLoss(0.25).withReordering(0.1).withDuplication(0.1));
        Channel channel = Channel.of(9, delivery);
        for (long tag = 0; tag < 1000; tag++) {
            pair.toServer.sendTracked(channel, Pair.numbered(tag, tag % 10 == 0 ? 3000 : 50), tag);
            pair.run(16);
        }
        pair.run(5000);
        assertEquals(1000, pair.receipts.size());
        Set<Long> heard = Set.copyOf(pair.values(channel));
        pair.receipts.forEach((tag, receipt) -> assertTrue(receipt != Receipt.DELIVERED || heard.contains(tag)));
        assertTrue(Collections.frequency(pair.receipts.values(), Receipt.DELIVERED) > 0.85 * heard.size());
    }

    @Test
    void receiptsDriveDeltaCompressedSnapshots() {
        Pair pair = new Pair(1, GameTraffic.path(50).withLoss(0.2));
        Channel snapshots = Channel.of(1, Delivery.IN_ORDER);
        List<Long> baselineAges = new ArrayList<>();
        for (long tick = 0; tick < 1200; tick++) {
            long baseline = pair.receipts.entrySet().stream()
                    .filter(entry -> entry.getValue() == Receipt.DELIVERED)
                    .mapToLong(Map.Entry::getKey)
                    .max()
                    .orElse(-1);
            assertTrue(baseline < 0 || pair.values(snapshots).contains(baseline), "the receiver lacks the baseline");
            baselineAges.add((tick - baseline) * 16 * Bench.MS);
            pair.toServer.sendTracked(snapshots, Pair.numbered(tick, 200), tick);
            pair.run(16);
        }
        assertTrue(Bench.percentileMs(baselineAges, 0.95) <= 200, "a baseline is little more than a round trip old");
    }

    @Test
    void aLostUnreliableMessageIsReportedAsSoonAsItIsJudgedLost() {
        Link path = Link.perfect().withDelay(Bench.ms(25));
        Pair pair = new Pair(1, path);
        Channel channel = Channel.of(0, Delivery.UNRELIABLE);
        long startNanos = pair.bench.net.nanoTime();
        pair.clientHost.uplink(Link.down());
        pair.toServer.sendTracked(channel, Pair.numbered(1, 8), 1);
        pair.run(5);
        pair.clientHost.uplink(path);
        pair.toServer.sendTracked(channel, Pair.numbered(2, 8), 2);
        pair.run(500);
        assertEquals(Map.of(1L, Receipt.UNCONFIRMED, 2L, Receipt.DELIVERED), pair.receipts);
        assertTrue(pair.receiptNanos.get(1L) - startNanos < 80 * Bench.MS);
    }
}
