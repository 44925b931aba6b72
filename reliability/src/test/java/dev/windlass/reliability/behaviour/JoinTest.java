package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Checks.assertEnded;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.JoinRequest;
import dev.windlass.reliability.ServerIdentity;
import dev.windlass.reliability.ServerKey;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Join requests, the connection limit and pinned keys. */
class JoinTest {
    @AutoClose
    final SimWorld world = new SimWorld();

    @OnBothNetworks
    void aRequestBringsItsPayloadAndIsAcceptedLaterFromAnotherThread(World network) {
        Node server = undecided(network.server());
        Node client = network.client();
        byte[] token = numbered(1, 4096);
        Connection out =
                client.dial(server, ConnectOptions.defaults().withPayload(token).withAttachment("mine"));
        out.send(RELIABLE, utf8("early"));
        JoinRequest request = request(network, server, 0);

        assertArrayEquals(token, request.payload());
        assertEquals(client.address(), request.remoteAddress());
        assertEquals(1, server.stats().pendingJoins());
        assertEquals(ConnectionState.CONNECTING, out.state());
        assertEquals(List.of(), server.endpoint.connections());

        assertTrue(request.accept("player"));
        network.untilHeard(server, 1);
        network.until(() -> out.state() == ConnectionState.CONNECTED);
        assertEquals("player", server.connected.get(0).attachment());
        assertEquals("mine", out.attachment());
        assertEquals(0, server.stats().pendingJoins());
        assertArrayEquals(token, request.payload(), "the payload is the program's to keep");
    }

    @OnBothNetworks
    void aRejectedClientLearnsWhyAndTheServerHearsNothingElseOfIt(World network) {
        Node server = undecided(network.server());
        Node client = network.client();
        Connection out = client.dial(server);
        out.send(RELIABLE, utf8("let me in"));
        JoinRequest request = request(network, server, 0);
        assertArrayEquals(new byte[0], request.payload());
        request.reject(-401, "unknown token");
        assertFalse(request.accept(null));

        Disconnect disconnect = network.untilEnded(client, out);
        assertEnded(DisconnectReason.REJECTED, true, disconnect);
        assertEquals(-401, disconnect.code());
        assertEquals("unknown token", disconnect.detail());
        network.until(() -> server.stats().disconnects(DisconnectReason.REJECTED) == 1);
        assertEquals(0, server.stats().pendingJoins());
        assertEquals(List.of(), client.connected);
        assertEquals(0, server.connected.size() + server.messages.size() + server.ended.size());
    }

    @Test
    void answersReachTheClientAtThirtyPercentLoss() {
        world.link(SimWorld.CLEAN.withLoss(0.3).withDuplication(0.2));
        Node server = world.server();
        server.whenJoin = request -> {
            if (request.payload()[0] == 0) {
                request.accept(null);
            } else {
                request.reject(1, "no");
            }
        };
        Node client = world.client();
        for (int i = 0; i < 60; i++) {
            client.dial(server, ConnectOptions.defaults().withPayload(new byte[] {(byte) (i % 2)}));
        }
        world.until(() -> client.connected.size() + client.ended.size() == 60);
        assertEquals(30, client.connected.size());
        assertEquals(30, client.stats().disconnects(DisconnectReason.REJECTED));
        assertEquals(60, server.joins.size());
    }

    @Test
    void theClientWaitsPastItsOwnTimeoutsForTheAnswer() {
        Node server = undecided(world.server());
        Node client = world.client(builder -> builder.joinTimeout(ofSeconds(1)));
        Connection out = client.dial(server);
        world.run(29_000);
        assertTrue(server.joins.get(0).accept(null));
        assertFalse(server.joins.get(0).accept(null), "a second answer");
        server.joins.get(0).reject(1, "a second answer");
        world.run(5000);
        world.assertWorks(new World.Pair(client, out, server, server.connected.get(0)));
    }

    @ParameterizedTest
    @ValueSource(longs = {2000, 30_000, 100_000})
    void anUnansweredRequestTimesOutAtTheServersJoinTimeout(long millis) {
        Node server =
                undecided(world.server(builder -> millis == 30_000 ? builder : builder.joinTimeout(ofMillis(millis))));
        Node client = world.client();
        Connection out = client.dial(server);
        assertBetween(millis, millis + 200, world.time(() -> world.untilEnded(client, out)), "the wait");
        assertEquals(DisconnectReason.TIMED_OUT, client.ended.get(out).reason());
        assertFalse(server.joins.get(0).accept(null));
        assertEquals(0, server.stats().pendingJoins());
    }

    @Test
    void acceptIsFalseOnceTheClientHasLeftOrVanished() {
        Node server = undecided(world.server());
        Connection leaving = world.client().dial(server);
        Node vanishing = world.client();
        vanishing.dial(server);
        request(world, server, 1);
        leaving.close();
        vanishing.tap.lose = datagram -> true;
        world.run(6000);

        assertEquals(0, server.stats().pendingJoins());
        server.joins.forEach(request -> assertFalse(request.accept(null)));
        world.run(1000);
        assertEquals(0, server.connected.size() + server.ended.size());
    }

    @Test
    void acceptIsFalseOnceTheServerIsClosed() {
        Node server = undecided(world.server());
        Node client = world.client();
        Connection out = client.dial(server);
        JoinRequest request = request(world, server, 0);
        server.endpoint.close();
        assertFalse(request.accept(null));
        world.run(100);
        assertTrue(client.ended.get(out).byPeer());
    }

    @Test
    void aRequestWhoseCallbackThrowsLetsNobodyIn() {
        Node server = world.server();
        server.whenJoin = request -> {
            throw new IllegalStateException("database password is hunter2");
        };
        Node client = world.client();
        Disconnect disconnect = world.untilEnded(client, client.dial(server));
        assertFalse(disconnect.detail().contains("hunter2"));
        assertEquals(List.of(), server.connected);
        assertEquals(1, server.errors.size());
        server.errors.clear();
    }

    @OnBothNetworks
    void aFullServerStillAsksAndAcceptingGivesServerFull(World network) {
        Node server = network.server(builder -> builder.maxConnections(1));
        World.Pair first = network.connect(network.client(), server);
        undecided(server);
        Node client = network.client();
        Connection out = client.dial(server);
        assertFalse(request(network, server, 1).accept(null));
        assertEnded(DisconnectReason.SERVER_FULL, true, network.untilEnded(client, out));
        network.assertWorks(first);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReturningPlayerReplacesItsStaleConnectionOnAFullServer(boolean gracefully) {
        Node server = world.server(builder -> builder.maxConnections(1));
        World.Pair stale = world.connect(world.client(), server);
        stale.client().tap.lose = datagram -> true;
        server.whenJoin = request -> {
            if (gracefully) {
                stale.in().close(1, "signed in elsewhere");
            } else {
                stale.in().abort(1, "signed in elsewhere");
            }
            assertTrue(request.accept(null));
        };
        World.Pair fresh = world.connect(world.client(), server);
        assertEquals(List.of(fresh.in()), server.endpoint.connections());
        world.assertWorks(fresh);
    }

    @Test
    void requestsThatAwaitAnAnswerTakeNoSlot() {
        Node server = undecided(world.server(builder -> builder.maxConnections(2)));
        Node client = world.client();
        for (int i = 0; i < 5; i++) {
            client.dial(server);
        }
        request(world, server, 4);
        assertEquals(
                List.of(true, true, false, false, false),
                server.joins.stream().map(request -> request.accept(null)).toList());
    }

    @Test
    void anEndpointThatOnlyDialsAcceptsNobody() {
        Node closed = world.client();
        List<Datagram> sent = closed.tap.watch();
        Node client = world.client();
        assertEnded(DisconnectReason.CONNECT_FAILED, false, world.untilEnded(client, client.dial(closed)));
        assertEquals(List.of(), closed.joins);
        assertEquals(List.of(), sent);
    }

    @OnBothNetworks
    void anyOneOfThePinnedKeysWillDo(World network) {
        ServerIdentity identity = ServerIdentity.generate();
        Node server = network.server(builder -> builder.identity(identity));
        Node client = network.client();
        ServerKey pin = ServerKey.parse(server.endpoint.serverKey().toString());
        Connection out = client.dial(
                server,
                ConnectOptions.defaults()
                        .withServerKey(ServerIdentity.generate().serverKey(), pin));
        network.until(() -> client.connected.contains(out));
        assertEquals(identity.serverKey(), pin);
        assertEquals(Optional.of(pin), out.serverKey());
    }

    @OnBothNetworks
    void aServerWithAnotherKeyGetsNeitherPayloadNorMessages(World network) {
        Node server = network.server();
        Node client = network.client();
        List<Datagram> sent = client.tap.watch();
        Connection out = client.dial(
                server,
                ConnectOptions.defaults()
                        .withServerKey(ServerIdentity.generate().serverKey())
                        .withPayload(new byte[600]));
        out.send(RELIABLE, new byte[600]);

        assertEnded(DisconnectReason.KEY_MISMATCH, false, network.untilEnded(client, out));
        client.endpoint.close();
        assertTrue(sent.stream().allMatch(datagram -> datagram.is(Datagram.HELLO) || datagram.size() < 600));
        assertEquals(List.of(), server.joins);
    }

    @Test
    void eachEndpointWithoutAnIdentityHasAFreshKey() {
        Endpoint.Builder builder = Endpoint.builder().transport(world.net.host("server"));
        try (Endpoint first = builder.listen(0);
                Endpoint second = builder.listen(0)) {
            assertNotEquals(first.serverKey(), second.serverKey());
        }
    }

    private static Node undecided(Node server) {
        server.whenJoin = request -> {};
        return server;
    }

    private static JoinRequest request(World network, Node server, int index) {
        network.until(() -> server.joins.size() > index);
        return server.joins.get(index);
    }
}
