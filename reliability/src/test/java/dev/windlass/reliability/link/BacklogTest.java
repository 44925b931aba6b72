package dev.windlass.reliability.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Receipt;
import dev.windlass.testkit.Link;
import java.time.Duration;
import java.util.Collections;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backlog travels in bundles and cut-up messages, which the program must not be able to tell. */
class BacklogTest {
    private static final Link ROUGH = GameTraffic.path(20).withLoss(0.1).withDuplication(0.05);

    @ParameterizedTest
    @ValueSource(ints = {200, 4 << 20})
    void aMixedBacklogArrivesInOrderAndIsCountedExactly(int peerLimit) {
        Pair pair =
                new Pair(1, ROUGH, builder -> builder.maxMessageSize(peerLimit).memoryLimit(64 << 20), host -> host);
        Channel channel = Channel.of(3, Delivery.RELIABLE_IN_ORDER);
        Random random = new Random(1);
        long bytes = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] payload =
                    Pair.numbered(i, 8 + random.nextInt(random.nextInt(20) == 0 ? Math.min(1400, peerLimit - 8) : 140));
            bytes += payload.length;
            assertTrue(
                    i % 97 == 0
                            ? pair.toServer.sendTracked(channel, payload, i)
                            : pair.toServer.send(channel, payload));
        }
        assertEquals(bytes, pair.toServer.queuedBytes(channel));
        assertEquals(20_000, pair.toServer.stats().messagesSent());
        pair.bench.net.runUntil(() -> pair.toServer.queuedBytes(channel) == 0, Duration.ofSeconds(60));
        pair.run(1000);
        assertEquals(LongStream.range(0, 20_000).boxed().toList(), pair.values(channel));
        assertEquals(207, Collections.frequency(pair.receipts.values(), Receipt.DELIVERED));
    }

    @Test
    void aRunThatIsBrokenOffAgainAndAgainWastesLittleMemory() {
        Pair pair = new Pair(1, Link.perfect());
        for (int i = 0; i < 2000; i++) {
            pair.toServer.send(Channel.of(i % 2, Delivery.RELIABLE), Pair.numbered(i, 16));
        }
        assertTrue(
                pair.client.stats().bufferedBytes() < 2000 * 200,
                "held: " + pair.client.stats().bufferedBytes());
    }

    @Test
    void aDownloadFillsItsPackets() {
        Pair pair = new Pair(1, Link.perfect().withDelay(Bench.ms(5)));
        for (int i = 0; i < 1000; i++) {
            pair.toServer.send(Delivery.RELIABLE_IN_ORDER, Pair.numbered(i, 700));
        }
        pair.bench.net.runUntil(() -> pair.heard.size() == 1000, Duration.ofSeconds(5));
        assertTrue(
                pair.toServer.stats().packetsSent() < 660, pair.toServer.stats().toString());
    }
}
