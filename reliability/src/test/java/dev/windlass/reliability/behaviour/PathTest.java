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
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.spi.SendResult;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.ServerIdentity;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A connection outlives changes of address, send errors and restarts, or ends at once when it cannot. */
class PathTest {
    @AutoClose
    final SimWorld world = new SimWorld();

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.2})
    void transfersBothWaysSurviveChangesOfAddress(double loss) {
        world.link(SimWorld.CLEAN.withLoss(loss).withBandwidth(8_000_000, 64 * KIB));
        World.Pair pair = world.connect();
        pair.out().send(RELIABLE, numbered(1, 3 * MIB));
        pair.in().send(RELIABLE, numbered(2, 3 * MIB));
        Set<SocketAddress> addresses = new HashSet<>();
        for (int change = 0; change < 3; change++) {
            world.run(600);
            assertEquals(List.of(), pair.client().messages, "the transfer is over already");
            world.host(pair.client()).rebind();
            SocketAddress before = pair.in().remoteAddress();
            world.until(() -> !pair.in().remoteAddress().equals(before));
            addresses.add(before);
        }
        world.untilHeard(pair.server(), 1);
        world.untilHeard(pair.client(), 1);

        assertEquals(List.of(1), pair.server().numbers());
        assertEquals(List.of(2), pair.client().numbers());
        assertEquals(List.of(pair.in()), pair.server().connected);

        addresses.add(pair.in().remoteAddress());
        pair.in().close();
        world.run(2000);
        assertEquals(addresses, Set.copyOf(pair.server().tap.released), "addresses given back to the transport");
    }

    @Test
    void aClientThatOnlyListensSurvivesAChangeOfAddress() {
        World.Pair pair = world.connect();
        world.net.every(ofMillis(50), () -> pair.in().send(UNRELIABLE, new byte[50]));
        world.run(3000);
        world.host(pair.client()).rebind();
        int heard = pair.client().messages.size();
        assertBetween(0, 1500, world.time(() -> world.untilHeard(pair.client(), heard + 1)), "the gap");
    }

    @Test
    void aTransferOnRealSocketsSurvivesAChangeOfPort() {
        try (World loopback = new LoopbackWorld()) {
            World.Pair pair = loopback.connect();
            pair.server().whenMessage = pair.server()::echo;
            for (int i = 0; i < 200; i++) {
                pair.out().send(RELIABLE_IN_ORDER, numbered(i, 5000));
                if (i == 100) {
                    loopback.untilHeard(pair.client(), 1);
                    pair.client().tap.moveToAnotherPort();
                }
            }
            loopback.untilHeard(pair.client(), 200);
            assertEquals(IntStream.range(0, 200).boxed().toList(), pair.client().numbers());
            assertEquals(pair.client().tap.outsideAddress(), pair.in().remoteAddress());
            assertEquals(List.of(pair.in()), pair.server().connected);
        }
    }

    @Test
    void aCopySentAheadFromAnotherAddressNeitherMovesTheConnectionNorDrawsMoreThanItsSize() {
        World.Pair pair = world.connect();
        SocketAddress elsewhere = new InetSocketAddress("192.0.2.9", 7777);
        AtomicLong copiedBytes = new AtomicLong();
        AtomicInteger count = new AtomicInteger();
        pair.client().tap.lose = datagram -> {
            if (count.incrementAndGet() % 20 == 1) {
                copiedBytes.addAndGet(datagram.size());
                pair.server().tap.inject(datagram.bytes(), elsewhere);
            }
            return false;
        };
        List<Datagram> sent = pair.server().tap.watch();
        pair.in().send(RELIABLE, numbered(1, MIB));
        world.net.every(
                ofMillis(1),
                () -> assertEquals(pair.client().address(), pair.in().remoteAddress()));
        world.run(10_000);

        assertEquals(List.of(1), pair.client().numbers());
        long drawnBytes = sent.stream()
                .filter(d -> d.peer().equals(elsewhere))
                .mapToLong(Datagram::size)
                .sum();
        assertBetween(0, copiedBytes.get(), drawnBytes, "bytes sent to the unproven address");
    }

    @OnBothNetworks
    void failedSendsCountAsLossAndTheConnectionCarriesOn(World network) {
        Node client = network.client();
        AtomicInteger sends = new AtomicInteger();
        client.tap.result = () -> sends.getAndIncrement() % 4 == 0 ? SendResult.FAILED : SendResult.SENT;
        World.Pair pair = network.connect(client, network.server());
        pair.out().send(RELIABLE, numbered(1, 100_000));
        network.untilHeard(pair.server(), 1);
        assertEquals(List.of(1), pair.server().numbers());
        assertTrue(pair.out().stats().packetsLost() > 0);
    }

    @Test
    void aBlockedPacketIsHeldAndNotCountedAsLost() {
        Node client = world.client();
        client.tap.result = () -> world.millis() % 40 < 20 ? SendResult.BLOCKED : SendResult.SENT;
        World.Pair pair = world.connect(client, world.server());
        for (int i = 0; i < 200; i++) {
            pair.out().send(UNRELIABLE, numbered(i, 1000));
            world.run(7);
        }
        world.run(1000);
        assertEquals(IntStream.range(0, 200).boxed().toList(), pair.server().numbers());
        assertEquals(0, pair.out().stats().packetsLost());
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCKED", "FAILED"})
    void sendsRefusedForThreeSecondsLoseNoReliableMessage(SendResult result) {
        World.Pair pair = world.connect();
        pair.client().tap.result = () -> result;
        pair.out().send(RELIABLE, numbered(1, 50_000));
        world.run(3000);
        pair.client().tap.result = () -> SendResult.SENT;
        world.untilHeard(pair.server(), 1);
        world.assertWorks(pair);
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, true", "true, true"})
    void aCloseEndsWhileTheTransportStaysBlocked(boolean blockedEndCloses, boolean otherEndCloses) {
        World.Pair pair = world.connect();
        pair.client().tap.result = () -> SendResult.BLOCKED;
        if (blockedEndCloses) {
            pair.out().close();
        }
        if (otherEndCloses) {
            pair.in().close();
        }
        assertEquals(
                DisconnectReason.CLOSED,
                world.untilEnded(pair.client(), pair.out()).reason());
    }

    /** Each datagram to the port of a closed socket draws an ICMP error. */
    @Test
    void icmpErrorsFromAVanishedClientDoNotDisturbTheOthers() {
        try (World loopback = new LoopbackWorld()) {
            Node server = loopback.server();
            World.Pair gone = loopback.connect(loopback.client(), server);
            World.Pair staying = loopback.connect(loopback.client(), server);
            gone.client().tap.lose = datagram -> true;
            gone.client().endpoint.close(Duration.ZERO);

            long before = gone.in().stats().packetsSent();
            gone.in().send(RELIABLE, new byte[5000]);
            loopback.until(() -> gone.in().stats().packetsSent() >= before + 5);
            loopback.assertWorks(staying);
            assertEquals(ConnectionState.CONNECTED, gone.in().state());
        }
    }

    @OnBothNetworks
    void aClientGetsInWhenTheServerComesUpAfterItsFirstHellos(World network) {
        Node first = network.server();
        first.endpoint.close();
        Node client = network.client();
        List<Datagram> hellos = client.tap.watch();
        client.dial(first).send(RELIABLE, utf8("at last"));
        network.until(() -> hellos.size() >= 2);

        Node second = network.node("server", builder -> builder.listen(first.address()))
                .start();
        network.untilHeard(second, 1);
        assertEquals(List.of("at last"), second.texts());
    }

    @OnBothNetworks
    void aClientThatCrashedRejoinsFromTheSamePortAtOnce(World network) {
        World.Pair old = network.connect(
                network.node("player", b -> b.open(World.ANY_PORT)).start(), network.server());
        crash(old.client());
        Node again = network.node("player", builder -> builder.open(old.client().address()))
                .start();
        World.Pair fresh = network.connect(again, old.server());
        assertEquals(old.in().remoteAddress(), fresh.in().remoteAddress());
        assertNotEquals(old.in().id(), fresh.in().id());

        old.in().abort(0, "replaced");
        network.untilEnded(old.server(), old.in());
        network.assertWorks(fresh);
        assertFalse(old.server().tap.released.contains(again.address()), "released an address that is in use");
    }

    @OnBothNetworks
    void aClientRejoinsWhileItsLastConnectionIsStillClosing(World network) {
        World.Pair old = network.connect();
        old.out().close();
        World.Pair fresh = network.connect(old.client(), old.server());
        network.untilEnded(old.server(), old.in());
        network.assertWorks(fresh);
    }

    @OnBothNetworks
    void aServerRestartedWithItsIdentityResetsItsOldClients(World network) {
        World.Pair pair = restart(network, true);
        pair.out().send(RELIABLE, utf8("anyone there?"));
        assertEquals(
                DisconnectReason.RESET,
                network.untilEnded(pair.client(), pair.out()).reason());
        assertEquals(List.of(), pair.server().joins);
        network.assertWorks(network.connect(pair.client(), pair.server()));
    }

    @Test
    void theResetTakesOneRoundTrip() {
        World.Pair pair = restart(world, true);
        pair.out().send(UNRELIABLE, utf8("anyone there?"));
        assertBetween(
                0, 2 * SimWorld.DELAY_MILLIS, world.time(() -> world.untilEnded(pair.client(), pair.out())), "time");
    }

    @Test
    void aServerWithAnotherIdentityCannotResetThem() {
        World.Pair pair = restart(world, false);
        assertEnded(DisconnectReason.TIMED_OUT, false, world.untilEnded(pair.client(), pair.out()));
    }

    /** Returns the client's old connection and the new server. */
    private static World.Pair restart(World network, boolean sameIdentity) {
        ServerIdentity identity = ServerIdentity.generate();
        World.Pair old = network.connect(network.client(), network.server(builder -> builder.identity(identity)));
        crash(old.server());
        ServerIdentity next = sameIdentity ? identity : ServerIdentity.generate();
        Node server = network.node(
                "server", builder -> builder.identity(next).listen(old.server().address()));
        return new World.Pair(old.client(), old.out(), server.start(), old.in());
    }

    private static void crash(Node node) {
        node.tap.lose = datagram -> true;
        node.endpoint.close(Duration.ZERO);
    }
}
