package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.LATEST;
import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Checks.assertEnded;
import static dev.windlass.reliability.behaviour.Checks.assertMentions;
import static dev.windlass.reliability.behaviour.Payloads.KIB;
import static dev.windlass.reliability.behaviour.Payloads.MIB;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.DropCause;
import dev.windlass.testkit.SimNetwork;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Callbacks on an executor that is parallel, stalled, rejecting or shut down. */
@Timeout(120)
class ExecutorTest {
    @AutoClose
    final SimWorld world = new SimWorld();

    @AutoClose
    final LoopbackWorld loopback = new LoopbackWorld();

    @AutoClose("shutdownNow")
    final ExecutorService pool = Executors.newFixedThreadPool(4, task -> new Thread(task, "pool"));

    private final Backlog backlog = new Backlog();

    @Test
    void callbacksRunOnAPoolOneAtATimeAndInOrder() {
        Node server = loopback.idleServer().start(pool);
        Set<String> threads = ConcurrentHashMap.newKeySet();
        server.whenMessage = (connection, message) -> {
            threads.add(Thread.currentThread().getName());
            server.keep(connection, message);
        };
        Connection out = loopback.client().dial(server);
        for (int i = 0; i < 5000; i++) {
            out.send(RELIABLE_IN_ORDER, numbered(i, 100));
        }
        out.close();
        loopback.until(() -> !server.ended.isEmpty());
        assertEquals(IntStream.range(0, 5000).boxed().toList(), server.numbers());
        assertEquals(Set.of("pool"), threads);
    }

    @Test
    void aLongStallCausesNoTimeoutAndReliableDataWaitsUnderFlowControl() {
        World.Pair pair = stalled(world);
        AtomicInteger sent = new AtomicInteger();
        SimNetwork.Task sending = world.net.every(ofMillis(10), () -> {
            if (pair.in().trySend(Channel.of(0, RELIABLE_IN_ORDER), numbered(sent.get(), 10_000))) {
                sent.incrementAndGet();
            }
        });
        world.run(60_000);
        sending.cancel();
        assertBetween(30, 200, sent.get(), "messages taken, of 6,000");
        assertBetween(0, 2 * MIB, pair.client().stats().bufferedBytes(), "buffered bytes");
        assertEquals(1, backlog.size(), "tasks on the executor");

        world.until(() -> pair.client().messages.size() == sent.get(), backlog::runAll);
        assertEquals(
                IntStream.range(0, sent.get()).boxed().toList(), pair.client().numbers());
        assertEquals(ConnectionState.CONNECTED, pair.in().state());
    }

    @Test
    void behindAStallLatestCoalescesAndTheOldestUnreliableMessagesAreDroppedAndCounted() {
        World.Pair pair = stalled(world);
        int count = 3000;
        for (int i = 0; i < count; i++) {
            pair.in().send(UNRELIABLE, numbered(i, 1000));
            pair.in().sendLatest(Channel.of(0, LATEST), i % 2, numbered(count + i, 8));
            world.run(10);
        }
        world.run(1000);
        backlog.runAll();

        int dropped = (int) pair.out().stats().drops(DropCause.RECEIVE_OVERFLOW);
        assertBetween(count / 2, count - 100, dropped, "drops");
        assertEquals(
                IntStream.concat(IntStream.range(dropped, count), IntStream.of(2 * count - 2, 2 * count - 1))
                        .boxed()
                        .toList(),
                pair.client().numbers().stream().sorted().toList());
    }

    @Test
    void whatArrivedBeforeThePeerClosedIsStillDeliveredAfterAStall() {
        World.Pair pair = stalled(world);
        pair.in().send(RELIABLE, utf8("last words"));
        pair.in().close();
        world.run(60_000);
        backlog.runAll();
        assertEquals(List.of("last words"), pair.client().texts());
        assertEnded(DisconnectReason.CLOSED, true, pair.client().ended.get(pair.out()));
    }

    @OnBothNetworks
    void closeNeverWaitsForTheExecutorAndOnDisconnectedComesWhenItRuns(World network) {
        World.Pair pair = stalled(network);
        pair.in().send(RELIABLE, utf8("unread"));
        network.until(() -> backlog.size() == 1);
        pair.out().send(RELIABLE, utf8("last"));
        pair.client().endpoint.close();
        assertTrue(pair.client().terminated().isDone());
        network.untilHeard(pair.server(), 1);
        assertEquals(Map.of(), pair.client().ended);

        backlog.runAll();
        assertEnded(DisconnectReason.CLOSED, false, pair.client().ended.get(pair.out()));
        assertEquals(List.of(), pair.client().messages);
    }

    @OnBothNetworks
    void anExecutorThatRejectsForAWhileLosesNothing(World network) {
        AtomicInteger refusalsLeft = new AtomicInteger();
        Node client = network.idleClient().start(task -> {
            if (refusalsLeft.getAndDecrement() > 0) {
                throw new RejectedExecutionException("the queue is full");
            }
            task.run();
        });
        World.Pair pair = network.connect(client, network.server());
        refusalsLeft.set(12);
        for (int i = 0; i < 3; i++) {
            pair.in().send(RELIABLE_IN_ORDER, numbered(i, 8));
        }
        network.untilHeard(client, 3);
        assertEquals(List.of(0, 1, 2), client.numbers());
        assertTrue(refusalsLeft.get() < 0);
    }

    @Test
    void anExecutorThatHasShutDownEndsTheEndpoint() {
        World.Pair pair = loopback.connect(loopback.idleClient().start(pool), loopback.server());
        pool.shutdown();
        assertEndsAtTheNextMessage(pair);
    }

    @Test
    void anExecutorThatThrowsAwayTheWaitingCallbacksAsItShutsDownEndsTheEndpointToo() {
        ThreadPoolExecutor single = new ThreadPoolExecutor(1, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
        World.Pair pair = loopback.connect(loopback.idleClient().start(single), loopback.server());
        CountDownLatch busy = new CountDownLatch(1);
        Future<?> unused = single.submit(() -> {
            busy.countDown();
            return new CountDownLatch(1).await(10, TimeUnit.MINUTES);
        });
        LoopbackWorld.await(busy);
        pair.in().send(RELIABLE, utf8("waiting"));
        loopback.until(() -> !single.getQueue().isEmpty());
        assertEquals(1, single.shutdownNow().size());
        loopback.until(single::isTerminated);
        assertEndsAtTheNextMessage(pair);
    }

    @Test
    void anErrorEscapesToTheExecutorAndTheEndpointCarriesOn() {
        World.Pair pair = stalled(world);
        pair.client().whenMessage = (connection, message) -> {
            pair.client().whenMessage = pair.client()::keep;
            throw new AssertionError("a failed assertion");
        };
        pair.in().send(RELIABLE_IN_ORDER, utf8("first"));
        pair.in().send(RELIABLE_IN_ORDER, utf8("second"));
        world.run(100);
        assertThrows(AssertionError.class, backlog::runAll);
        world.until(() -> !pair.client().messages.isEmpty(), backlog::runAll);
        assertEquals(List.of("second"), pair.client().texts());
    }

    private void assertEndsAtTheNextMessage(World.Pair pair) {
        loopback.until(
                () -> pair.client().terminated().isDone(), () -> pair.in().send(RELIABLE, utf8("anyone?")));
        assertTrue(pair.client().terminated().isCompletedExceptionally());
        Disconnect disconnect = loopback.untilEnded(pair.client(), pair.out());
        assertEnded(DisconnectReason.TRANSPORT_FAILED, false, disconnect);
        assertMentions(disconnect.detail(), "executor");
    }

    /** Connects a client whose executor then stands still. */
    private World.Pair stalled(World network) {
        Node client = network.idleClient(
                        builder -> builder.maxMessageSize(64 * KIB).memoryLimit(8 * MIB))
                .start(backlog);
        Node server = network.server();
        Connection out = client.dial(server);
        network.until(() -> !client.connected.isEmpty() && !server.connected.isEmpty(), backlog::runAll);
        return new World.Pair(client, out, server, server.connected.get(0));
    }
}
