package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.windlass.core.PacketHeader;
import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Altered, replayed, cut-short, oversized and stray datagrams are dropped and counted, and change nothing. */
class BadDatagramTest {
    private static final SocketAddress STRANGER = new InetSocketAddress("192.0.2.9", 7777);

    @AutoClose
    final SimWorld world = new SimWorld();

    @OnBothNetworks
    void aPacketWithAnyBitFlippedCutShortOrLengthenedIsDroppedAndTheGenuineOneStillCounts(World network) {
        World.Pair pair = network.connect();
        List<Datagram> held = new CopyOnWriteArrayList<>();
        pair.client().tap.lose = datagram -> datagram.size() > 100 && held.add(datagram);
        pair.out().send(UNRELIABLE, numbered(1, 100));
        network.until(() -> !held.isEmpty());
        byte[] genuine = held.get(0).bytes();
        // A packet whose connection ID is damaged draws a reset, which is of no interest here.
        pair.server().tap.lose = datagram -> datagram.is(Datagram.RESET);

        List<byte[]> bad = damaged(genuine);
        bad.forEach(bytes -> pair.server().tap.inject(bytes, pair.client().address()));
        network.until(() -> dropped(pair.server()) >= bad.size());
        assertEquals(List.of(), pair.server().messages);

        pair.server().tap.inject(genuine, pair.client().address());
        network.untilHeard(pair.server(), 1);
        assertEquals(List.of(1), pair.server().numbers());
        assertEquals(bad.size(), dropped(pair.server()));
        network.assertWorks(pair);
    }

    @Test
    void aReplayOfAWholeSessionIsCountedAndReachesNoListener() {
        Node client = world.client();
        List<Datagram> sent = client.tap.watch();
        World.Pair pair = world.connect(client, world.server());
        for (int i = 0; i < 3000; i++) {
            pair.out().send(Payloads.mode(i), numbered(i, 8));
            world.run(2);
        }
        world.run(500);
        List<Datagram> session = List.copyOf(sent);
        long sealed = session.stream()
                .filter(datagram -> datagram.is(Datagram.SEALED))
                .count();

        for (SocketAddress from : List.of(client.address(), STRANGER)) {
            long before = dropped(pair.server());
            session.forEach(datagram -> pair.server().tap.inject(datagram.bytes(), from));
            world.run(1000);
            assertBetween(sealed, session.size(), dropped(pair.server()) - before, "drops");
        }
        assertEquals(3000, pair.server().messages.size());
        assertEquals(client.address(), pair.in().remoteAddress());
        world.assertWorks(pair);

        pair.out().close();
        for (int round = 0; round < 2; round++) {
            world.run(round == 0 ? 200 : 60_000);
            session.forEach(datagram -> pair.server().tap.inject(datagram.bytes(), client.address()));
        }
        world.run(1000);
        assertEquals(1, pair.server().joins.size());
        assertEquals(3001, pair.server().messages.size());
    }

    @Test
    void replayedAndAlteredPacketsKeepNoConnectionAlive() {
        World.Pair pair = world.connect();
        List<Datagram> sent = pair.client().tap.watch();
        pair.out().send(RELIABLE, utf8("last"));
        world.untilHeard(pair.server(), 1);
        pair.client().tap.lose = datagram -> true;
        world.net.every(ofMillis(100), () -> {
            pair.server().tap.inject(sent.get(0).bytes(), pair.client().address());
            byte[] newest = sent.get(sent.size() - 1).bytes().clone();
            newest[newest.length - 1] ^= 1;
            pair.server().tap.inject(newest, pair.client().address());
        });
        assertBetween(5000, 5700, world.time(() -> world.untilEnded(pair.server(), pair.in())), "the timeout");
    }

    @Test
    void aPacketReflectedToItsSenderIsDropped() {
        World.Pair pair = world.connect();
        List<Datagram> sent = pair.client().tap.watch();
        pair.out().send(RELIABLE, utf8("mine"));
        world.untilHeard(pair.server(), 1);
        pair.client().tap.inject(sent.get(0).bytes(), pair.server().address());
        world.run(100);
        assertEquals(1, dropped(pair.client()));
        assertEquals(List.of(), pair.client().messages);
    }

    @Test
    void straysOfEveryTypeAndSizeChangeNothingAtEitherEnd() {
        World.Pair pair = world.connect();
        List<Datagram> up = pair.client().tap.watch();
        List<Datagram> down = pair.server().tap.watch();
        world.assertWorks(pair);
        world.run(2000);
        long bufferedBytes = pair.server().stats().bufferedBytes();

        SplittableRandom random = new SplittableRandom(1);
        for (Node target : List.of(pair.server(), pair.client())) {
            int connectionId =
                    (target == pair.server() ? up : down).get(0).header().connectionId();
            for (int i = 0; i < 20_000; i++) {
                byte[] bytes = new byte[random.nextInt(i % 3 == 0 ? 1500 : 40)];
                random.nextBytes(bytes);
                if (i % 2 == 0 && bytes.length >= PacketHeader.MAX_LENGTH) {
                    PacketHeader.write(
                            ByteBuffer.wrap(bytes), random.nextInt(18), connectionId, i, random.nextInt(1, 5));
                }
                target.tap.inject(bytes, STRANGER);
            }
            world.until(target.tap::isDrained);
            world.run(1);
            assertEquals(20_000, dropped(target));
            assertEquals(1, target.messages.size());
        }
        assertEquals(1, pair.server().joins.size());
        assertEquals(pair.client().address(), pair.in().remoteAddress());
        assertBetween(0, bufferedBytes, pair.server().stats().bufferedBytes(), "buffered bytes");
        world.assertWorks(pair);
    }

    @Test
    void aDamagedHelloGetsNoAnswer() {
        Node server = world.server();
        Node client = world.client();
        List<Datagram> hellos = client.tap.watch();
        client.tap.lose = datagram -> true;
        client.dial(server);
        world.until(() -> !hellos.isEmpty());

        List<Datagram> answers = server.tap.watch();
        List<byte[]> bad = damaged(hellos.get(0).bytes());
        bad.forEach(bytes -> server.tap.inject(bytes, STRANGER));
        world.run(100);
        assertEquals(bad.size(), server.stats().invalidPackets());
        assertEquals(List.of(), answers);
    }

    @Test
    void damagedRepliesDoNotSpoilAHandshake() {
        Node server = world.server();
        Node client = world.client();
        AtomicInteger count = new AtomicInteger();
        server.tap.lose = datagram -> {
            if (datagram.is(Datagram.REPLY)) {
                damaged(datagram.bytes()).forEach(bytes -> {
                    count.incrementAndGet();
                    client.tap.inject(bytes, server.address());
                });
            }
            return false;
        };
        world.assertWorks(world.connect(client, server));
        assertEquals(count.get(), client.stats().invalidPackets());
    }

    @Test
    void emptyAndHugeDatagramsFromARealSocketAreCounted() throws IOException {
        try (World loopback = new LoopbackWorld();
                Transport stranger = LoopbackWorld.nio().open(TransportOptions.dial(World.ANY_PORT))) {
            World.Pair pair = loopback.connect();
            int count = 0;
            for (int size : new int[] {0, 1, 6, 22, 1200, 1201, 9000}) {
                assertEquals(
                        SendResult.SENT,
                        stranger.send(
                                ByteBuffer.wrap(numbered(-1, size)),
                                pair.server().address()));
                int expected = ++count;
                loopback.until(() -> pair.server().stats().invalidPackets() == expected);
            }
            assertEquals(List.of(), pair.server().messages);
            loopback.assertWorks(pair);
        }
    }

    private static long dropped(Node node) {
        return node.stats().invalidPackets() + node.stats().duplicates();
    }

    private static List<byte[]> damaged(byte[] genuine) {
        List<byte[]> copies = new ArrayList<>();
        for (int bit = 0; bit < 8 * genuine.length; bit++) {
            byte[] copy = genuine.clone();
            copy[bit / 8] ^= (byte) (1 << (bit % 8));
            copies.add(copy);
        }
        for (int size = 0; size < genuine.length; size++) {
            copies.add(Arrays.copyOf(genuine, size));
        }
        for (int size : new int[] {genuine.length + 1, 1200, 1201, 65_507}) {
            copies.add(Arrays.copyOf(genuine, size));
        }
        return copies;
    }
}
