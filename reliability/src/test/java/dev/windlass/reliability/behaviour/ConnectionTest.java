package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.LATEST;
import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Checks.assertMentions;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.Endpoint;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The calls of a connection, and of the endpoint that holds it. */
class ConnectionTest {
    @AutoClose
    final SimWorld world = new SimWorld();

    @Test
    void everySendCopiesItsPayloadAndLeavesTheBufferAsItIs() {
        World.Pair pair = world.connect();
        Connection out = pair.out();
        List<Predicate<ByteBuffer>> sends = List.of(
                buffer -> out.send(RELIABLE, buffer),
                buffer -> out.trySend(Channel.of(1, RELIABLE), buffer),
                buffer -> out.sendLatest(Channel.of(1, LATEST), buffer.isDirect() ? 1 : 2, buffer),
                buffer -> out.sendTracked(Channel.of(2, RELIABLE), buffer, 1));
        for (Predicate<ByteBuffer> send : sends) {
            for (ByteBuffer buffer : List.of(ByteBuffer.allocate(12).slice(3, 9), ByteBuffer.allocateDirect(9))) {
                buffer.put(utf8("..hello..")).position(2).limit(7);
                assertTrue(send.test(buffer));
                assertEquals(List.of(2, 7), List.of(buffer.position(), buffer.limit()));
                buffer.put(utf8("xxxxx"));
            }
        }
        byte[] array = utf8("hello");
        out.send(UNRELIABLE, ByteBuffer.wrap(array).asReadOnlyBuffer());
        out.send(UNRELIABLE, array);
        Arrays.fill(array, (byte) 0);
        world.untilHeard(pair.server(), 10);
        assertEquals(Collections.nCopies(10, "hello"), pair.server().texts());
    }

    @OnBothNetworks
    void messagesSentBeforeTheHandshakeEndsArriveAfterOnConnected(World network) {
        Node server = network.server();
        Node client = network.idleClient();
        Connection out = client.dial(server);
        for (int i = 0; i < 20; i++) {
            assertTrue(out.send(RELIABLE_IN_ORDER, numbered(i, 500)));
        }
        assertEquals(ConnectionState.CONNECTING, out.state());
        assertEquals(Optional.empty(), out.serverKey());
        client.start();
        network.untilHeard(server, 20);
        assertEquals(IntStream.range(0, 20).boxed().toList(), server.numbers());
    }

    @Test
    void aMessageThatOvertakesTheAcceptanceStillComesAfterOnConnected() {
        world.link(SimWorld.CLEAN.withLoss(0.3).withReordering(0.3));
        Node server = world.server();
        server.whenConnected = connection -> {
            connection.send(RELIABLE, new byte[1100]);
            connection.send(RELIABLE, new byte[1100]);
        };
        Node client = world.client();
        for (int i = 0; i < 30; i++) {
            client.dial(server);
        }
        world.untilHeard(client, 60);
        client.assertPromisesKept();
    }

    @ParameterizedTest
    @CsvSource({
        "UNRELIABLE, 4194304, 8388608, 65536",
        "IN_ORDER, 4194304, 8388608, 65536",
        "RELIABLE, , 8388608, 4194304",
        "RELIABLE_IN_ORDER, 1000, 8388608, 1000",
        "UNRELIABLE, 1000, 8388608, 1000",
        "LATEST, 100000, 8388608, 100000",
        "RELIABLE, 100000, 5000, 5000"
    })
    void aMessageOverTheLimitThrowsNamingItAndOneAtTheLimitArrives(
            Delivery delivery, Integer peerLimit, long queueLimit, int limit) {
        World.Pair pair = world.connect(
                world.client(builder -> builder.sendQueueLimit(queueLimit)),
                world.server(builder -> peerLimit == null ? builder : builder.maxMessageSize(peerLimit)));
        Channel channel = Channel.of(0, delivery);
        byte[] over = new byte[limit + 1];
        for (Executable send : List.<Executable>of(
                () -> pair.out().send(channel, over),
                () -> pair.out().trySend(channel, over),
                () -> pair.out().sendTracked(channel, ByteBuffer.wrap(over), 1))) {
            assertMentions(assertThrows(IllegalArgumentException.class, send).getMessage(), limit + " bytes");
        }
        assertTrue(pair.out().send(channel, numbered(1, limit)));
        world.untilHeard(pair.server(), 1);
        assertEquals(List.of(1), pair.server().numbers());
    }

    @Test
    void aChannelIsItsIdAndDeliveryAlone() {
        Channel plain = Channel.of(3, RELIABLE_IN_ORDER);
        Channel tuned = plain.withPriority(5).withExpiry(ofSeconds(9));
        assertEquals(Set.of(plain), new HashSet<>(List.of(plain, tuned)));
        assertNotEquals(plain, Channel.of(3, RELIABLE));
        assertEquals(0, plain.priority());

        World.Pair pair = world.connect();
        pair.out().send(plain, numbered(0, 5000));
        pair.out().send(tuned, numbered(1, 10));
        assertEquals(5010, pair.out().queuedBytes(plain));
        world.untilHeard(pair.server(), 2);
        assertEquals(List.of(0, 1), pair.server().numbers());
    }

    @Test
    void misuseThrowsAndLeavesTheConnectionUsable() {
        World.Pair pair = world.connect();
        Connection out = pair.out();
        Executable wrongMode = () -> out.sendLatest(Channel.of(0, RELIABLE), 1, new byte[1]);
        assertMentions(assertThrows(IllegalArgumentException.class, wrongMode).getMessage(), "LATEST");
        assertThrows(NullPointerException.class, () -> out.send(RELIABLE, (byte[]) null));
        assertThrows(NullPointerException.class, () -> out.send((Channel) null, new byte[1]));
        assertThrows(NullPointerException.class, () -> out.close(0, null));
        assertThrows(IllegalArgumentException.class, () -> Channel.of(256, RELIABLE));
        assertThrows(
                IllegalArgumentException.class, () -> ConnectOptions.defaults().withPayload(new byte[4097]));
        world.assertWorks(pair);
        assertEquals(1, pair.server().messages.size());
    }

    @Test
    void everySendIsFalseFromCloseOn() {
        World.Pair pair = world.connect();
        Connection out = pair.out();
        out.send(RELIABLE, new byte[1]);
        out.close();
        for (ConnectionState state : List.of(ConnectionState.CLOSING, ConnectionState.CLOSED)) {
            assertEquals(state, out.state());
            assertFalse(out.send(UNRELIABLE, new byte[1]));
            assertFalse(out.trySend(Channel.of(0, RELIABLE), new byte[1]));
            assertFalse(out.sendLatest(Channel.of(0, LATEST), 1, new byte[1]));
            assertFalse(out.sendTracked(Channel.of(0, RELIABLE), new byte[1], 1));
            world.run(1000);
        }
        assertEquals(1, pair.server().messages.size());
    }

    @Test
    void aConnectionTellsItsSideItsPeerAndItsAttachmentAlsoAfterTheEnd() {
        World.Pair pair = world.connect();
        assertNull(pair.in().attachment());
        pair.in().attach("player");
        pair.out().close();
        world.untilEnded(pair.server(), pair.in());

        assertTrue(pair.in().isInbound());
        assertFalse(pair.out().isInbound());
        assertEquals(pair.client().address(), pair.in().remoteAddress());
        assertEquals(pair.server().address(), pair.out().remoteAddress());
        assertEquals("player", pair.in().attachment());
    }

    @OnBothNetworks
    void anEndpointHoldsSeveralConnectionsToOneServerAndListsThemOldestFirst(World network) {
        Node server = network.server();
        Node client = network.client();
        server.whenMessage = server::echo;
        List<Connection> all = Stream.generate(
                        () -> network.connect(client, server).out())
                .limit(3)
                .toList();
        List<Connection> snapshot = client.endpoint.connections();
        all.forEach(connection -> connection.send(RELIABLE, utf8("" + connection.id())));
        network.untilHeard(client, 3);
        client.messages.forEach(echo -> assertEquals("" + echo.connection().id(), echo.text()));

        all.get(1).abort(0, "");
        Connection fourth = network.connect(client, server).out();
        assertEquals(all, snapshot);
        assertEquals(List.of(all.get(0), all.get(2), fourth), client.endpoint.connections());
        assertEquals(4, client.connected.stream().map(Connection::id).distinct().count());
    }

    @OnBothNetworks
    void aListeningEndpointConnectsToItselfAndToOthersThatConnectToIt(World network) {
        Node host = network.server(builder -> builder.maxConnections(2));
        Node other = network.server();
        host.dial(host).send(RELIABLE, utf8("self"));
        host.dial(other).send(RELIABLE, utf8("to other"));
        other.dial(host).send(RELIABLE, utf8("to host"));
        network.untilHeard(host, 2);
        network.untilHeard(other, 1);
        assertEquals(Set.of("self", "to host"), Set.copyOf(host.texts()));

        host.endpoint.close();
        assertEquals(4, host.stats().disconnects(DisconnectReason.CLOSED));
    }

    @OnBothNetworks
    void aClosedEndpointRefusesNewWorkAndIgnoresTheRest(World network) {
        Node node = network.idleServer();
        node.endpoint.close();
        node.endpoint.close();
        node.endpoint.flush();
        assertEquals(0, node.endpoint.poll(ofMinutes(10)));
        assertEquals(List.of(), node.endpoint.connections());
        assertMentions(
                assertThrows(IllegalStateException.class, () -> node.dial(node)).getMessage(), "closed");
        assertMentions(assertThrows(IllegalStateException.class, node::start).getMessage(), "closed");
    }

    @Test
    void theEndpointsClockIsTheNetworks() {
        Node node = world.client();
        world.run(1234);
        assertEquals(world.net.nanoTime(), node.endpoint.nanoTime());
        try (Endpoint real = Endpoint.builder().open(World.ANY_PORT)) {
            long before = System.nanoTime();
            long elapsed = real.nanoTime() - before;
            assertBetween(0, System.nanoTime() - before, elapsed, "the real clock");
        }
    }
}
