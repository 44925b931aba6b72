package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Checks.assertEnded;
import static dev.windlass.reliability.behaviour.Checks.assertMentions;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.Endpoint;
import dev.windlass.testkit.SimNetwork;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The three ways to run, {@code flush} and {@code terminated}. A poll that should return early may wait ten minutes. */
@Timeout(120)
class RunModesTest {
    private static final Duration AGES = ofMinutes(10);

    @AutoClose
    final LoopbackWorld loopback = new LoopbackWorld();

    @AutoClose
    final SimWorld world = new SimWorld();

    @Test
    void pollRunsIoAndCallbacksOnTheCallerAndCountsThem() {
        Node server = loopback.server();
        server.whenMessage = server::echo;
        Node client = loopback.idleClient();
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        client.tap.lose = noting(threads);
        client.whenConnected = connection -> threads.add(Thread.currentThread());
        client.dial(server).send(RELIABLE, utf8("hello"));
        int callbacks = 0;
        while (client.messages.isEmpty()) {
            callbacks += client.endpoint.poll(AGES);
        }
        assertEquals(2, callbacks);
        assertEquals(Set.of(Thread.currentThread()), threads);
    }

    @Test
    void startRunsIoAndCallbacksOnOneThreadThatKeepsTheJvmAliveUntilClose() throws InterruptedException {
        Node server = loopback.server();
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        server.tap.lose = noting(threads);
        server.whenConnected = connection -> threads.add(Thread.currentThread());
        loopback.assertWorks(loopback.connect(loopback.client(), server));

        assertEquals(1, threads.size());
        Thread thread = threads.iterator().next();
        assertNotSame(Thread.currentThread(), thread);
        assertFalse(thread.isDaemon());
        server.endpoint.close();
        thread.join();
    }

    @Test
    void anIdlePollWaitsForItsWholeTime() {
        Node node = loopback.idleClient();
        long startNanos = System.nanoTime();
        assertEquals(0, node.endpoint.poll(ofMillis(30)));
        assertTrue(System.nanoTime() - startNanos >= ofMillis(30).toNanos());
    }

    @Test
    void aWaitingPollSendsWhatAnotherThreadQueuesAndEndsWhenAnotherThreadCloses() {
        Node client = loopback.idleClient();
        CompletableFuture<Void> polling = CompletableFuture.runAsync(
                () -> {
                    while (!client.terminated().isDone()) {
                        client.endpoint.poll(AGES);
                    }
                },
                task -> new Thread(task).start());
        World.Pair pair = loopback.connect(client, loopback.server());
        loopback.assertWorks(pair);
        pair.out().send(RELIABLE, utf8("last"));
        client.endpoint.close();
        polling.join();
        assertEnded(DisconnectReason.CLOSED, true, loopback.untilEnded(pair.server(), pair.in()));
        assertMentions(pair.server().texts().toString(), "last");
    }

    @Test
    void anInterruptEndsAPollIsKeptAndBreaksNothing() {
        Node client = loopback.idleClient();
        Thread.currentThread().interrupt();
        client.endpoint.poll(AGES);
        Node server = loopback.server();
        client.dial(server).send(RELIABLE, utf8("last"));
        client.endpoint.close();
        assertTrue(Thread.interrupted());
        loopback.untilHeard(server, 1);
    }

    @Test
    void pollSendsWhatIsQueuedAndWhatItsCallbacksQueueBeforeItReturns() {
        World.Pair pair = polledPair();
        pair.client().whenMessage = pair.client()::echo;
        pair.in().send(RELIABLE, utf8("echo"));
        world.run(100);
        pair.out().send(UNRELIABLE, utf8("queued"));
        assertEquals(1, pair.client().endpoint.poll());
        world.run(SimWorld.DELAY_MILLIS);
        assertEquals(List.of("queued", "echo"), pair.server().texts());
    }

    @Test
    void flushSendsWithoutRunningCallbacks() {
        World.Pair pair = polledPair();
        pair.in().send(RELIABLE, utf8("waiting"));
        pair.out().send(RELIABLE, utf8("flushed"));
        world.run(100);
        assertEquals(List.of(), pair.server().texts());
        pair.client().endpoint.flush();
        world.run(SimWorld.DELAY_MILLIS);
        assertEquals(List.of("flushed"), pair.server().texts());
        assertEquals(List.of(), pair.client().texts());
    }

    @Test
    void aPollDoesBoundedWorkHoweverMuchIsWaiting() {
        Node server = world.idleServer();
        for (int i = 0; i < 100_000; i++) {
            server.tap.inject(new byte[10], server.address());
        }
        server.endpoint.poll();
        assertBetween(1, 20_000, server.stats().invalidPackets(), "datagrams read by one poll");
    }

    @Test
    void anEndpointRunsInOneWayOnly() {
        Node started = loopback.client();
        assertMentions(
                assertThrows(IllegalStateException.class, started.endpoint::poll)
                        .getMessage(),
                "started");
        assertThrows(IllegalStateException.class, started::start);
        assertThrows(IllegalStateException.class, () -> started.start(Runnable::run));

        Node polled = loopback.idleClient();
        polled.whenDisconnected = connection -> {
            assertThrows(IllegalStateException.class, polled.endpoint::poll);
            assertThrows(IllegalStateException.class, polled::start);
            CompletableFuture.runAsync(
                            () -> assertThrows(IllegalStateException.class, polled.endpoint::poll),
                            task -> new Thread(task).start())
                    .join();
        };
        polled.dial(started).abort(0, "");
        assertEquals(1, polled.endpoint.poll());
    }

    @Test
    void manualFlushHoldsNewMessagesAndNothingElse() {
        World.Pair pair = world.connect(world.client(Endpoint.Builder::manualFlush), world.server());
        for (int i = 0; i < 10; i++) {
            pair.out().send(Channel.of(i % 3, RELIABLE), numbered(i, 50));
            pair.in().send(RELIABLE, numbered(i, 50));
            world.run(1000);
        }
        assertEquals(List.of(), pair.server().messages);
        assertEquals(0, pair.in().stats().queuedBytes(), "acks were held");

        List<Datagram> sent = pair.client().tap.watch();
        pair.client().tap.lose = datagram -> sent.isEmpty();
        pair.client().endpoint.flush();
        pair.out().send(Channel.of(0, RELIABLE), numbered(10, 50));
        world.run(3000);
        assertBetween(500, 620, sent.get(0).size(), "the tick's one datagram");
        assertEquals(
                IntStream.range(0, 10).boxed().toList(),
                pair.server().numbers().stream().sorted().toList());

        pair.out().close();
        world.untilHeard(pair.server(), 11);
    }

    @Test
    void manualFlushWorksFromAnotherThread() {
        Node client = loopback.client(Endpoint.Builder::manualFlush);
        World.Pair pair = loopback.connect(client, loopback.server());
        for (int tick = 1; tick <= 20; tick++) {
            pair.out().send(RELIABLE, numbered(tick, 8));
            // A round trip the other way shows that the client's thread has run since.
            pair.in().send(RELIABLE, new byte[0]);
            loopback.untilHeard(client, tick);
            assertEquals(tick - 1, pair.server().messages.size());
            client.endpoint.flush();
            loopback.untilHeard(pair.server(), tick);
        }
    }

    @OnBothNetworks
    void aBrokenTransportEndsEveryConnectionFreesThePortAndFailsTerminated(World network) {
        World.Pair pair = network.connect();
        IOException cause = new IOException("the cable is out");
        pair.server().tap.breakForGood(cause);
        network.until(() -> pair.server().terminated().isDone());

        assertSame(
                cause,
                assertThrows(CompletionException.class, pair.server().terminated()::join)
                        .getCause());
        assertEnded(
                DisconnectReason.TRANSPORT_FAILED, false, pair.server().ended.get(pair.in()));
        network.node("server", builder -> builder.listen(pair.server().address()));
    }

    @Test
    void aProgramCannotCompleteTerminatedForTheEndpoint() {
        Node node = world.client();
        node.terminated().complete(null);
        assertFalse(node.terminated().isDone());
    }

    /** Loses nothing, and notes who sends. */
    private static Predicate<Datagram> noting(Set<Thread> threads) {
        return datagram -> {
            threads.add(Thread.currentThread());
            return false;
        };
    }

    private World.Pair polledPair() {
        Node client = world.idleClient();
        SimNetwork.Task polling = world.net.every(ofMillis(1), client.endpoint::poll);
        World.Pair pair = world.connect(client, world.server());
        world.run(200);
        polling.cancel();
        return pair;
    }
}
