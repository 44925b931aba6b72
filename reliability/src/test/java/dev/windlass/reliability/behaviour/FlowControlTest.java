package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.IN_ORDER;
import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Checks.assertEnded;
import static dev.windlass.reliability.behaviour.Checks.assertMentions;
import static dev.windlass.reliability.behaviour.Payloads.KIB;
import static dev.windlass.reliability.behaviour.Payloads.MIB;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static java.time.Duration.ofMinutes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.DropCause;
import dev.windlass.testkit.Link;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Back-pressure, and what happens at the limits on queues and memory. */
class FlowControlTest {
    private static final Channel BULK = Channel.of(1, RELIABLE_IN_ORDER);
    private static final Channel CHAT = Channel.of(2, RELIABLE_IN_ORDER);

    @AutoClose
    final SimWorld world = new SimWorld();

    @Test
    void trySendRefusesAt256KiBOnItsOwnChannelOnlyAndOnWritableFollowsOnce() {
        World.Pair pair = world.connect();
        List<Channel> writable = new ArrayList<>();
        pair.client().whenWritable = (connection, channel) -> writable.add(channel);
        int taken = 0;
        while (pair.out().trySend(BULK, numbered(taken, 16 * KIB))) {
            taken++;
        }
        assertEquals(16, taken);
        assertFalse(pair.out().trySend(BULK, ByteBuffer.allocate(1)));
        assertEquals(256 * KIB, pair.out().queuedBytes(BULK));
        assertTrue(pair.out().trySend(CHAT, numbered(99, 8)));

        world.until(() -> !writable.isEmpty());
        assertTrue(pair.out().trySend(BULK, numbered(taken, 16 * KIB)));
        world.run(5000);
        assertEquals(List.of(BULK), writable);
        assertEquals(18, pair.server().messages.size());
        assertEquals(0, pair.out().queuedBytes(BULK));
    }

    @Test
    void trySendOnManyChannelsNeverClosesTheConnectionAndLeavesRoomForSend() {
        World.Pair pair = world.connect(world.client(builder -> builder.sendQueueLimit(MIB)), world.server());
        Set<Channel> refused = new HashSet<>();
        pair.client().whenWritable = (connection, channel) -> assertTrue(refused.remove(channel));
        for (int id = 0; id < 256; id++) {
            while (pair.out().trySend(Channel.of(id, RELIABLE), new byte[10_000])) {
                assertTrue(pair.out().stats().queuedBytes() <= MIB);
            }
            refused.add(Channel.of(id, RELIABLE));
        }
        assertTrue(pair.out().send(CHAT, new byte[100 * KIB]));
        world.until(refused::isEmpty);
        assertEquals(ConnectionState.CONNECTED, pair.out().state());
    }

    @Test
    void trySendBeforeTheHandshakeIsFollowedByOnWritableToo() {
        Node client = world.client();
        Node server = world.server();
        Download download = new Download(client, server, 2 * MIB);
        download.resume(client.dial(server));
        world.until(download::isComplete);
    }

    @OnBothNetworks
    void aDownloadOf30MegabytesRunsBesideReliableChat(World network) {
        if (network instanceof SimWorld) {
            network.link(SimWorld.CLEAN.withLoss(0.02).withBandwidth(50_000_000, 256 * KIB));
        }
        World.Pair pair = network.connect();
        Download download = new Download(pair.server(), pair.client(), 30 * MIB);
        AtomicInteger lines = new AtomicInteger();
        download.resume(pair.in());
        network.until(
                download::isComplete, () -> assertTrue(pair.in().send(CHAT, numbered(lines.getAndIncrement(), 50))));

        assertFalse(pair.client().messages.isEmpty(), "the chat waited for the download");
        network.untilHeard(pair.client(), lines.get());
        assertEquals(
                IntStream.range(0, lines.get()).boxed().toList(), pair.client().numbers());
        assertEquals(ConnectionState.CONNECTED, pair.in().state());
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.1})
    void largestMessagesInterleavedOnManyChannelsNeverDeadlock(double loss) {
        // The receiver has room for about one of them at a time.
        int size = 128 * KIB;
        world.link(SimWorld.CLEAN.withLoss(loss).withReordering(loss));
        world.patience(ofMinutes(10));
        World.Pair pair = world.connect(
                world.client(builder -> builder.sendQueueLimit(64 * MIB).memoryLimit(256 * MIB)),
                world.server(builder -> builder.maxMessageSize(size).memoryLimit(MIB)));
        BitSet heard = new BitSet();
        pair.server().whenMessage = (connection, message) -> heard.set(Payloads.verify(message.payload()));
        for (int i = 0; i < 256; i++) {
            Channel channel = Channel.of(i % 64, i % 2 == 0 ? RELIABLE : RELIABLE_IN_ORDER)
                    .withPriority(i % 3);
            assertTrue(pair.out().send(channel, numbered(i, i % 5 == 0 ? 10 : size)));
            world.run(i % 7);
        }
        world.until(() -> heard.cardinality() == 256 || !pair.server().ended.isEmpty());
        assertEquals(Map.of(), pair.server().ended);
    }

    @Test
    void oneSlowClientIsClosedWithoutThrowingIntoALoopOverAllPlayers() {
        Node server = world.server(builder -> builder.sendQueueLimit(256 * KIB));
        World.Pair quick = world.connect(world.client(), server);
        World.Pair slow = world.connect(world.client(), server);
        world.host(slow.client()).downlink(Link.perfect().withBandwidth(200_000, 8 * KIB));
        for (int tick = 0; tick < 300; tick++) {
            for (Connection player : List.of(slow.in(), quick.in())) {
                boolean taken = player.send(CHAT, numbered(tick, 4000));
                assertEquals(player.state() == ConnectionState.CONNECTED, taken);
            }
            world.run(16);
        }
        assertEnded(DisconnectReason.SEND_QUEUE_FULL, false, server.ended.get(slow.in()));
        assertTrue(server.ended.get(slow.in()).unconfirmedMessages() > 50);
        assertEnded(DisconnectReason.SEND_QUEUE_FULL, true, world.untilEnded(slow.client(), slow.out()));
        world.untilHeard(quick.client(), 300);
    }

    @Test
    void unreliableOverflowDropsTheOldestAndCountsThem() {
        World.Pair pair = world.connect(world.client(builder -> builder.sendQueueLimit(16 * KIB)), world.server());
        for (int i = 0; i < 100; i++) {
            assertTrue(pair.out().send(Channel.of(i % 2, UNRELIABLE), numbered(i, 1000)));
        }
        world.run(2000);
        int dropped = (int) pair.out().stats().drops(DropCause.SEND_OVERFLOW);
        assertBetween(84, 88, dropped, "drops");
        assertEquals(
                IntStream.range(dropped, 100).boxed().toList(),
                pair.server().numbers().stream().sorted().toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {30_000, 256 * KIB})
    void largeUnreliableMessagesStillArriveUnderSteadyOverflow(int queueBytes) {
        world.link(SimWorld.CLEAN.withBandwidth(1_600_000, 64 * KIB));
        World.Pair pair = world.connect(world.client(builder -> builder.sendQueueLimit(queueBytes)), world.server());
        // The link carries ten of these a second, and a hundred are offered.
        for (int i = 0; i < 1000; i++) {
            pair.out().send(IN_ORDER, numbered(i, 20_000));
            world.run(10);
        }
        assertBetween(70, 100, pair.server().numbers().size(), "messages delivered");
    }

    @Test
    void unreliableMessagesMakeWayForReliableOnesEvenWhenPartlySent() {
        World.Pair pair = world.connect(world.client(builder -> builder.sendQueueLimit(128 * KIB)), world.server());
        for (int i = 0; i < 10; i++) {
            pair.out().send(UNRELIABLE, numbered(i, 60_000));
        }
        world.run(1);
        assertTrue(pair.out().send(RELIABLE, numbered(100, 127 * KIB)));
        world.until(() -> pair.server().numbers().contains(100));
    }

    @Test
    void emptyMessagesCannotGrowAQueueWithoutBound() {
        World.Pair pair = world.connect(world.client(builder -> builder.sendQueueLimit(16 * KIB)), world.server());
        long taken = IntStream.range(0, 100_000)
                .takeWhile(i -> pair.out().send(RELIABLE, new byte[0]))
                .count();
        assertBetween(64, 2048, taken, "empty messages taken");
    }

    @Test
    void pastTheMemoryLimitTheLargestHolderIsClosedAndNoOther() {
        Node server = world.server(builder -> builder.memoryLimit(MIB));
        List<World.Pair> pairs = Stream.generate(() -> world.connect(world.client(), server))
                .limit(3)
                .toList();
        pairs.get(0).in().send(RELIABLE, numbered(0, 200 * KIB));
        pairs.get(1).in().send(RELIABLE, numbered(1, 600 * KIB));
        assertBetween(800 * KIB, MIB, server.stats().bufferedBytes(), "buffered bytes");
        assertTrue(pairs.get(2).in().send(RELIABLE, numbered(2, 300 * KIB)));
        assertBetween(500 * KIB, MIB, server.stats().bufferedBytes(), "buffered bytes");

        world.untilHeard(pairs.get(0).client(), 1);
        world.untilHeard(pairs.get(2).client(), 1);
        assertEquals(Set.of(pairs.get(1).in()), server.ended.keySet());
        assertEnded(
                DisconnectReason.SEND_QUEUE_FULL,
                false,
                server.ended.get(pairs.get(1).in()));
        assertMentions(server.ended.get(pairs.get(1).in()).detail(), "memoryLimit");
    }

    @Test
    void downloadsToManyPlayersWithTrySendStayUnderTheMemoryLimit() {
        Node server = world.server(builder -> builder.memoryLimit(2 * MIB));
        Node crowd = world.client();
        AtomicLong heardBytes = new AtomicLong();
        crowd.whenMessage =
                (connection, message) -> heardBytes.addAndGet(message.payload().remaining());
        server.whenWritable = (connection, channel) -> {
            AtomicInteger left = (AtomicInteger) connection.attachment();
            while (left.get() > 0 && connection.trySend(BULK, new byte[16 * KIB])) {
                left.decrementAndGet();
            }
        };
        server.whenJoin = request -> request.accept(new AtomicInteger(32));
        server.whenConnected = connection -> server.whenWritable.accept(connection, BULK);
        for (int i = 0; i < 30; i++) {
            crowd.dial(server);
        }
        world.until(() -> heardBytes.get() == 30 * 32 * 16 * KIB || !server.ended.isEmpty());
        assertEquals(Map.of(), server.ended);
    }

    /** A sender that moves only on {@code onWritable}, and a receiver that checks every block and keeps the rest. */
    private static final class Download {
        private static final int BLOCK_BYTES = 32 * KIB;

        private final int blocks;
        private final AtomicInteger heard = new AtomicInteger();
        private int sent;

        Download(Node from, Node to, int sizeBytes) {
            blocks = sizeBytes / BLOCK_BYTES;
            from.whenWritable = (connection, channel) -> resume(connection);
            to.whenMessage = (connection, message) -> {
                if (!message.channel().equals(BULK)) {
                    to.keep(connection, message);
                } else if (message.payload().equals(ByteBuffer.wrap(numbered(heard.get(), BLOCK_BYTES)))) {
                    heard.incrementAndGet();
                } else {
                    throw new IllegalStateException("block " + heard + " is wrong");
                }
            };
        }

        synchronized void resume(Connection connection) {
            while (sent < blocks && connection.trySend(BULK, numbered(sent, BLOCK_BYTES))) {
                sent++;
            }
        }

        boolean isComplete() {
            return heard.get() == blocks;
        }
    }
}
