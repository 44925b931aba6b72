package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionStats;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.TrafficStats;
import dev.windlass.testkit.Link;
import dev.windlass.testkit.SimNetwork;
import java.util.List;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The figures agree with what the network did. */
class StatsTest {
    @AutoClose
    final SimWorld world = new SimWorld();

    @OnBothNetworks
    void packetsBytesAndMessagesAreCountedEachWay(World network) {
        Node client = network.client();
        List<Datagram> sent = client.tap.watch();
        World.Pair pair = network.connect(client, network.server());
        // Hellos count where they are sent, but the server has no connection for them yet.
        List<Datagram> hellos = List.copyOf(sent).stream()
                .filter(datagram -> datagram.is(Datagram.HELLO))
                .toList();
        long helloBytes = hellos.stream().mapToLong(Datagram::size).sum();
        for (int i = 0; i < 50; i++) {
            pair.out().send(RELIABLE, numbered(i, 1000));
        }
        ConnectionStats out = pair.out().stats();
        ConnectionStats in = pair.in().stats();
        network.until(() -> in.messagesReceived() == 50 && out.queuedBytes() == 0);
        network.until(() -> out.packetsSent() == in.packetsReceived() + hellos.size()
                && out.bytesSent() == in.bytesReceived() + helloBytes);
        network.until(() -> in.packetsSent() == out.packetsReceived() && in.bytesSent() == out.bytesReceived());

        assertEquals(50, out.messagesSent());
        assertEquals(0, in.messagesSent());
        assertTrue(out.packetsSent() > 50_000 / 1200 && out.bytesSent() > 50_000 && in.bytesSent() < 50_000);
        assertTrue(out.rtt().toNanos() > 0);
    }

    @Test
    void packetsAndBytesSentAreThoseOnTheWire() {
        World.Pair pair = world.connect();
        ConnectionStats stats = pair.out().stats();
        long packets = stats.packetsSent();
        long bytes = stats.bytesSent();
        List<Datagram> sent = pair.client().tap.watch();
        pair.out().send(RELIABLE, new byte[100_000]);
        world.run(5000);
        assertEquals(sent.size(), stats.packetsSent() - packets);
        assertEquals(sent.stream().mapToLong(Datagram::size).sum(), stats.bytesSent() - bytes);
    }

    @Test
    void rttJitterLossAndRateFollowTheLink() {
        World.Pair pair = world.connect();
        ConnectionStats stats = pair.out().stats();
        SimNetwork.Task sending = world.net.every(ofMillis(10), () -> pair.out().send(UNRELIABLE, new byte[500]));
        world.run(10_000);
        assertBetween(49, 52, stats.rtt().toMillis(), "rtt");
        assertBetween(0, 1, stats.jitter().toMillis(), "jitter");
        assertBetween(50_000, 58_000, stats.sendRate(), "send rate");
        assertEquals(0, stats.loss());
        assertEquals(0, stats.packetsLost());

        world.host(pair.client())
                .uplink(Link.perfect()
                        .withDelay(ofMillis(75))
                        .withJitter(ofMillis(5))
                        .withLoss(0.2));
        world.run(30_000);
        assertBetween(94, 110, stats.rtt().toMillis(), "rtt");
        assertBetween(1, 10, stats.jitter().toMillis(), "jitter");
        assertBetween(10, 30, Math.round(100 * stats.loss()), "loss in percent");
        assertBetween(500, 700, stats.packetsLost(), "packets lost of 3,000");

        sending.cancel();
        world.run(5000);
        assertBetween(0, 500, stats.sendRate(), "send rate when idle");
    }

    @Test
    void resendsRepeatsAndDuplicatesAreCountedOnlyWhenTheyHappen() {
        World.Pair pair = world.connect();
        ConnectionStats out = pair.out().stats();
        world.net.every(ofMillis(16), () -> {
            pair.out().send(RELIABLE, new byte[20]);
            pair.out().send(Channel.of(1, RELIABLE), new byte[2000]);
        });
        world.run(5000);
        assertEquals(0, out.resends() + out.repeats() + pair.in().stats().duplicates());

        world.host(pair.client()).uplink(SimWorld.CLEAN.withLoss(0.1).withDuplication(0.1));
        world.run(5000);
        assertTrue(out.resends() > 0, "resends");
        assertTrue(out.repeats() > 0, "repeats");
        assertTrue(pair.in().stats().duplicates() > 0, "duplicates");
    }

    @Test
    void queuedBytesCountReliableDataUntilItIsAcknowledged() {
        World.Pair pair = world.connect();
        Channel channel = Channel.of(4, RELIABLE);
        pair.out().send(channel, new byte[700]);
        pair.out().send(UNRELIABLE, new byte[300]);
        assertEquals(700, pair.out().queuedBytes(channel));
        assertEquals(0, pair.out().queuedBytes(Channel.of(4, RELIABLE_IN_ORDER)));
        assertEquals(1000, pair.out().stats().queuedBytes());
        assertEquals(1000, pair.client().stats().queuedBytes());

        world.untilHeard(pair.server(), 2);
        assertEquals(700, pair.out().stats().queuedBytes());
        world.run(200);
        assertEquals(0, pair.out().stats().queuedBytes());
        assertEquals(0, pair.client().stats().queuedBytes());
    }

    @Test
    void anEndpointsTotalsAreThoseOfItsConnectionsEndedOnesIncluded() {
        world.link(SimWorld.CLEAN.withLoss(0.1).withDuplication(0.1));
        Node server = world.server();
        server.whenMessage = server::echo;
        for (int i = 0; i < 3; i++) {
            World.Pair pair = world.connect(world.client(), server);
            for (int number = 0; number < 50; number++) {
                pair.out().send(RELIABLE, numbered(number, 1500));
            }
            world.untilHeard(pair.client(), 50);
        }
        server.connected.get(0).close();
        server.connected.get(1).abort(0, "");
        world.run(20_000);

        List<ToLongFunction<TrafficStats>> figures = List.of(
                TrafficStats::packetsSent,
                TrafficStats::packetsReceived,
                TrafficStats::packetsLost,
                TrafficStats::bytesSent,
                TrafficStats::bytesReceived,
                TrafficStats::messagesSent,
                TrafficStats::messagesReceived,
                TrafficStats::resends,
                TrafficStats::duplicates);
        for (ToLongFunction<TrafficStats> figure : figures) {
            long sum = server.connected.stream()
                    .map(Connection::stats)
                    .mapToLong(figure)
                    .sum();
            assertTrue(sum > 0);
            assertEquals(sum, figure.applyAsLong(server.stats()), "figure " + figures.indexOf(figure));
        }
        assertEquals(150, server.stats().messagesReceived());
        assertEquals(1, server.stats().disconnects(DisconnectReason.CLOSED));
        assertEquals(1, server.stats().disconnects(DisconnectReason.ABORTED));
        assertEquals(0, server.stats().disconnects(DisconnectReason.TIMED_OUT));
    }
}
