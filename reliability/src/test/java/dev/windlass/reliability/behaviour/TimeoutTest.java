package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Checks.assertEnded;
import static dev.windlass.reliability.behaviour.Payloads.KIB;
import static dev.windlass.reliability.behaviour.Payloads.MIB;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.windlass.core.spi.SendResult;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.testkit.Link;
import dev.windlass.testkit.SimNetwork;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keep-alives, silence, outages and pauses. */
class TimeoutTest {
    @AutoClose
    final SimWorld world = new SimWorld();

    enum Outage {
        UP,
        DOWN,
        BOTH;

        void set(World.Pair pair, boolean out) {
            pair.client().tap.lose = datagram -> out && this != DOWN;
            pair.server().tap.lose = datagram -> out && this != UP;
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.2})
    void anIdleConnectionIsKeptAliveCheaply(double loss) {
        world.link(SimWorld.CLEAN.withLoss(loss));
        World.Pair pair = world.connect();
        world.run(180_000);
        assertBetween(36, 180 * 5, pair.out().stats().packetsSent(), "packets in three minutes");
        assertEquals(List.of(), pair.server().messages);
        world.assertWorks(pair);
    }

    @Test
    void bothEndsTimeOutAfterFiveSecondsOfSilence() {
        World.Pair pair = world.connect();
        world.run(1000);
        pair.out().send(UNRELIABLE, utf8("last"));
        pair.in().send(UNRELIABLE, utf8("last"));
        world.untilHeard(pair.server(), 1);
        Outage.BOTH.set(pair, true);
        pair.out().send(RELIABLE, utf8("never"));

        world.run(4990);
        assertEquals(ConnectionState.CONNECTED, pair.out().state());
        assertEquals(ConnectionState.CONNECTED, pair.in().state());
        world.run(200);
        assertEnded(DisconnectReason.TIMED_OUT, false, pair.client().ended.get(pair.out()));
        assertEnded(DisconnectReason.TIMED_OUT, false, pair.server().ended.get(pair.in()));
        assertEquals(1, pair.client().ended.get(pair.out()).unconfirmedMessages());
    }

    @OnBothNetworks
    void aSilentPeerTimesOut(World network) {
        // One thread polls both, so that a loaded machine pauses both alike.
        Node server = network.idleServer(builder -> builder.idleTimeout(ofMillis(300)));
        Node client = network.idleClient();
        client.dial(server);
        network.until(
                () -> !server.connected.isEmpty(), () -> List.of(client, server).forEach(node -> node.endpoint.poll()));
        network.until(() -> !server.ended.isEmpty(), server.endpoint::poll);
        assertEnded(DisconnectReason.TIMED_OUT, false, server.ended.get(server.connected.get(0)));
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCKED", "FAILED"})
    void aTransportThatRefusesEverySendEndsInATimeout(SendResult result) {
        World.Pair pair = world.connect();
        pair.client().tap.result = () -> result;
        pair.out().send(RELIABLE, new byte[10]);
        assertBetween(5000, 12_000, world.time(() -> world.untilEnded(pair.client(), pair.out())), "the time to end");
        assertEquals(
                DisconnectReason.TIMED_OUT, pair.client().ended.get(pair.out()).reason());
        assertBetween(0, 2000, world.time(pair.client().endpoint::close), "the time to close");
    }

    @ParameterizedTest
    @EnumSource(Outage.class)
    void aTransferSurvivesAnOutageJustShortOfTheTimeout(Outage outage) {
        World.Pair pair = world.connect();
        AtomicInteger next = new AtomicInteger();
        SimNetwork.Task sending = world.net.every(ofMillis(20), () -> {
            pair.out().send(RELIABLE_IN_ORDER, numbered(next.get(), 300));
            pair.in().send(RELIABLE_IN_ORDER, numbered(next.getAndIncrement(), 300));
        });
        for (int round = 0; round < 5; round++) {
            world.run(3000 + 37 * round);
            outage.set(pair, true);
            world.run(4700);
            outage.set(pair, false);
        }
        sending.cancel();
        long millis = world.time(() -> {
            world.untilHeard(pair.server(), next.get());
            world.untilHeard(pair.client(), next.get());
        });

        assertBetween(0, 2000, millis, "the time to catch up");
        assertEquals(
                IntStream.range(0, next.get()).boxed().toList(), pair.server().numbers());
        assertEquals(
                IntStream.range(0, next.get()).boxed().toList(), pair.client().numbers());
        assertEquals(ConnectionState.CONNECTED, pair.out().state());
    }

    /** An idle end has already been silent for up to one keep-alive interval when the outage starts. */
    @ParameterizedTest
    @EnumSource(Outage.class)
    void anIdleConnectionSurvivesAnOutageOfFourSecondsWheneverItStarts(Outage outage) {
        World.Pair pair = world.connect();
        for (int round = 0; round < 40; round++) {
            world.run(3000 + 53 * round);
            outage.set(pair, true);
            world.run(4000);
            outage.set(pair, false);
        }
        world.assertWorks(pair);
    }

    @ParameterizedTest
    @EnumSource(Outage.class)
    void aLongerOutageEndsBothEnds(Outage outage) {
        World.Pair pair = world.connect();
        outage.set(pair, true);
        world.run(10_500);
        assertEquals(Set.of(pair.out()), pair.client().ended.keySet());
        assertEquals(Set.of(pair.in()), pair.server().ended.keySet());
    }

    @ParameterizedTest
    @CsvSource({"300, 60000", "60000, 300", "100, 86400000"})
    void endsWithDifferentTimeoutsStayConnectedAndEachKeepsItsOwn(long clientMillis, long serverMillis) {
        world.link(Link.perfect().withDelay(ofMillis(5)));
        World.Pair pair = world.connect(
                world.client(builder -> builder.idleTimeout(ofMillis(clientMillis))),
                world.server(builder -> builder.idleTimeout(ofMillis(serverMillis))));
        world.run(30_000);
        world.assertWorks(pair);

        Outage.BOTH.set(pair, true);
        world.run(1000);
        assertEquals(clientMillis < 1000, pair.out().state() == ConnectionState.CLOSED);
        assertEquals(serverMillis < 1000, pair.in().state() == ConnectionState.CLOSED);
    }

    @Test
    void afterAPauseWhatIsWaitingIsReadBeforeATimeoutIsJudged() {
        Node client = world.idleClient();
        SimNetwork.Task polling = world.net.every(ofMillis(16), client.endpoint::poll);
        World.Pair pair = world.connect(client, world.server(builder -> builder.idleTimeout(ofMinutes(1))));
        polling.cancel();
        world.run(20_000);

        // More than one poll reads stands in front of the server's keep-alives.
        for (int i = 0; i < 20_000; i++) {
            client.tap.inject(new byte[30], pair.server().address());
        }
        world.net.every(ofMillis(16), client.endpoint::poll);
        world.run(3000);
        world.assertWorks(pair);
    }

    @Test
    void aPauseIsFollowedByNoBurst() {
        Node client = world.idleClient();
        SimNetwork.Task polling = world.net.every(ofMillis(1), client.endpoint::poll);
        Node server = world.server(builder -> builder.idleTimeout(ofMinutes(1)));
        World.Pair pair = world.connect(client, server);
        world.host(client).uplink(SimWorld.CLEAN.withBandwidth(8_000_000, 64 * KIB));
        pair.out().send(RELIABLE, numbered(1, 4 * MIB));
        world.run(2000);
        polling.cancel();
        world.run(20_000);

        List<Datagram> sent = client.tap.watch();
        world.net.every(ofMillis(1), client.endpoint::poll);
        world.run(10);
        // The link carries 8 datagrams in that time, and its queue holds 53.
        assertBetween(1, 32, sent.size(), "datagrams in the first 10 ms");
        world.untilHeard(server, 1);
        assertEquals(List.of(1), server.numbers());
    }

    @Test
    void anIdleEndMakesUpNoKeepAlivesAfterAPause() {
        Node client = world.idleClient();
        SimNetwork.Task polling = world.net.every(ofMillis(16), client.endpoint::poll);
        world.connect(client, world.server(builder -> builder.idleTimeout(ofMinutes(1))));
        world.run(500);
        polling.cancel();
        world.run(30_000);

        List<Datagram> sent = client.tap.watch();
        world.net.every(ofMillis(1), client.endpoint::poll);
        world.run(40);
        assertBetween(1, 3, sent.size(), "datagrams");
        assertEquals(Map.of(), client.ended);
    }

    @Test
    void aPauseLongerThanThePeersTimeoutEndsTheConnectionAtOnce() {
        Node client = world.idleClient();
        SimNetwork.Task polling = world.net.every(ofMillis(16), client.endpoint::poll);
        World.Pair pair = world.connect(client, world.server());
        polling.cancel();
        world.run(20_000);

        world.net.every(ofMillis(16), client.endpoint::poll);
        assertBetween(0, 200, world.time(() -> world.untilEnded(client, pair.out())), "the time to notice");
    }
}
