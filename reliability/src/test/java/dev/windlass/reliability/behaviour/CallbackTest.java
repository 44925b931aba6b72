package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.behaviour.Checks.assertEnded;
import static dev.windlass.reliability.behaviour.Payloads.KIB;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.testkit.SimNetwork;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a callback may do, and what becomes of one that throws. */
@Timeout(120)
class CallbackTest {
    @AutoClose
    final SimWorld world = new SimWorld();

    @AutoClose
    final LoopbackWorld loopback = new LoopbackWorld();

    @AutoClose("shutdownNow")
    final ExecutorService pool = Executors.newFixedThreadPool(2);

    @OnBothNetworks
    void anExceptionFromAnyCallbackGoesToOnErrorAndAllElseCarriesOn(World network) {
        Node client = network.client();
        List<String> caught = new CopyOnWriteArrayList<>();
        client.whenError = (connection, error) -> {
            caught.add(error.getMessage() + " " + connection.id());
            throw new IllegalStateException("onError throws too");
        };
        client.whenConnected = connection -> raise("connected");
        client.whenMessage = (connection, message) -> raise(message.toUtf8());
        client.whenWritable = (connection, channel) -> raise("writable");
        client.whenReceipt = (tag, receipt) -> raise("receipt");
        client.whenDisconnected = connection -> raise("disconnected");

        World.Pair pair = network.connect(client, network.server());
        pair.in().send(RELIABLE_IN_ORDER, utf8("first"));
        pair.in().send(RELIABLE_IN_ORDER, utf8("second"));
        network.until(() -> caught.size() == 3);
        pair.out().sendTracked(Channel.of(0, RELIABLE), new byte[1], 1);
        network.until(() -> caught.size() == 4);
        byte[] block = new byte[300 * KIB];
        while (pair.out().trySend(Channel.of(0, RELIABLE), block)) {
            assertEquals(ConnectionState.CONNECTED, pair.out().state());
        }
        network.until(() -> caught.size() == 5);
        pair.out().close();
        network.until(() -> caught.size() == 6);

        assertEquals(
                Stream.of("connected", "first", "second", "receipt", "writable", "disconnected")
                        .map(name -> name + " " + pair.out().id())
                        .toList(),
                caught);
        assertFalse(client.terminated().isDone());
    }

    @Test
    void anErrorEscapesPollAndTheNextPollLosesNothing() {
        Node client = world.idleClient();
        SimNetwork.Task polling = world.net.every(ofMillis(1), client.endpoint::poll);
        World.Pair pair = world.connect(client, world.server());
        polling.cancel();
        AssertionError error = new AssertionError("a failed assertion");
        client.whenMessage = (connection, message) -> {
            client.whenMessage = client::keep;
            throw error;
        };
        for (int i = 0; i < 3; i++) {
            pair.in().send(RELIABLE_IN_ORDER, numbered(i, 8));
        }
        world.run(50);
        assertSame(error, assertThrows(AssertionError.class, client.endpoint::poll));
        client.endpoint.poll();
        assertEquals(List.of(1, 2), client.numbers());
    }

    @Test
    void anErrorOnTheEndpointsThreadEndsItLoudly() {
        World.Pair pair = loopback.connect();
        AssertionError error = new AssertionError("a failed assertion");
        CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
        pair.server().whenMessage = (connection, message) -> {
            Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> uncaught.complete(e));
            throw error;
        };
        pair.out().send(RELIABLE, new byte[1]);
        loopback.until(uncaught::isDone);
        assertSame(error, uncaught.join());
        assertSame(
                error,
                assertThrows(CompletionException.class, pair.server().terminated()::join)
                        .getCause());
        assertEnded(
                DisconnectReason.TRANSPORT_FAILED, false, pair.server().ended.get(pair.in()));
    }

    @Test
    void anErrorFromOneOnDisconnectedCostsNoOtherConnectionItsOwn() {
        Node client = loopback.idleClient();
        Node nobody = loopback.idleServer();
        client.whenDisconnected = connection -> {
            client.whenDisconnected = next -> {};
            throw new AssertionError("a failed assertion");
        };
        for (int i = 0; i < 3; i++) {
            client.dial(nobody).send(RELIABLE, new byte[1]);
        }
        assertThrows(AssertionError.class, () -> client.endpoint.close(Duration.ZERO));
        assertEquals(3, client.ended.size());
        assertTrue(client.terminated().isDone());
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void aCallbackSendsAndClosesTheEndpointWhichHappensAfterItReturns(Way way) {
        Node server = way.run(loopback.idleServer(), pool);
        AtomicBoolean deferred = new AtomicBoolean();
        server.whenMessage = (connection, message) -> {
            connection.send(RELIABLE, numbered(1, 100_000));
            server.endpoint.close();
            deferred.set(server.ended.isEmpty());
        };
        World.Pair pair = loopback.connect(loopback.client(), server);
        pair.out().send(RELIABLE, utf8("quit"));

        assertEnded(DisconnectReason.CLOSED, true, loopback.untilEnded(pair.client(), pair.out()));
        assertEquals(List.of(1), pair.client().numbers());
        assertEnded(DisconnectReason.CLOSED, false, loopback.untilEnded(server, pair.in()));
        loopback.until(() -> server.terminated().isDone());
        assertTrue(deferred.get());
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void callbacksCloseTheirConnectionAndDialAgain(Way way) {
        Node server = loopback.server();
        Node client = way.run(loopback.idleClient(), pool);
        client.whenConnected = connection -> {
            connection.send(RELIABLE, numbered(client.connected.size(), 8));
            connection.close();
        };
        client.whenDisconnected = connection -> {
            if (client.ended.size() < 5) {
                client.dial(server);
            } else {
                client.endpoint.close();
            }
        };
        client.dial(server);
        loopback.until(() -> client.terminated().isDone() && server.ended.size() == 5);
        assertEquals(List.of(1, 2, 3, 4, 5), server.numbers());
    }

    @Test
    void aCallbackOnTheSimulatorClosesItsEndpoint() {
        Node server = world.idleServer();
        SimNetwork.Task polling = world.net.every(ofMillis(16), server.endpoint::poll);
        server.whenConnected = connection -> {
            connection.send(RELIABLE, numbered(1, 100_000));
            server.endpoint.close();
            polling.cancel();
        };
        World.Pair pair = world.connect(world.client(), server);
        world.until(() -> server.terminated().isDone());
        assertEquals(List.of(1), pair.client().numbers());
    }

    @Test
    void closeIsBoundedEvenWhileACallbackHangs() {
        World.Pair pair = loopback.connect();
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        pair.server().whenMessage = (connection, message) -> {
            entered.countDown();
            LoopbackWorld.await(release);
        };
        pair.out().send(RELIABLE, new byte[1]);
        LoopbackWorld.await(entered);
        assertTrue(pair.in().send(RELIABLE, new byte[1]), "a send does not wait for the callback");
        pair.server().endpoint.close(Duration.ZERO);
        assertEquals(Map.of(), pair.server().ended);
        release.countDown();
        loopback.untilEnded(pair.server(), pair.in());
    }

    private static void raise(String text) {
        throw new IllegalStateException(text);
    }
}
