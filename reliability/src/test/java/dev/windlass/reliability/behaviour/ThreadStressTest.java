package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.behaviour.Checks.assertEnded;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DisconnectReason;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Many threads at once, on real sockets. */
@Timeout(180)
class ThreadStressTest {
    private static final int THREADS = 16;

    @AutoClose
    final LoopbackWorld loopback = new LoopbackWorld();

    @AutoClose("shutdownNow")
    final ExecutorService pool = Executors.newCachedThreadPool();

    @ParameterizedTest
    @EnumSource(Way.class)
    void sendsFromManyThreadsAllArriveInEachThreadsOrder(Way way) throws Exception {
        int each = 1000;
        Node server = way.run(loopback.idleServer(), pool);
        Node client = way.run(loopback.idleClient(), pool);
        server.whenMessage = server::echo;
        Connection out = client.dial(server);
        inParallel(thread -> {
            for (int i = 0; i < each; i++) {
                // Four threads share each channel.
                assertTrue(out.send(
                        Channel.of(thread % 4, RELIABLE_IN_ORDER),
                        numbered(thread * each + i, i % 100 == 0 ? 3000 : 20)));
                if (i % 50 == 0) {
                    client.endpoint.flush();
                    assertTrue(out.stats().queuedBytes() >= 0
                            && client.endpoint.connections().size() <= 1);
                }
            }
        });
        loopback.untilHeard(client, THREADS * each);

        int[] next = new int[THREADS];
        client.numbers().forEach(number -> assertEquals(next[number / each]++, number % each));
        assertEquals((long) THREADS * each, out.stats().messagesSent());
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void everySendThatWinsTheRaceWithCloseArrives(Way way) throws Exception {
        Node server = loopback.server();
        for (int round = 0; round < 6; round++) {
            World.Pair pair = loopback.connect(way.run(loopback.idleClient(), pool), server);
            boolean wholeEndpoint = round % 2 == 0;
            AtomicInteger taken = new AtomicInteger();
            inParallel(thread -> {
                for (int i = 0; i < 200 && pair.out().send(RELIABLE, numbered(i, 30)); i++) {
                    taken.incrementAndGet();
                    if (i == 100 && wholeEndpoint) {
                        pair.client().endpoint.close();
                    } else if (i == 100) {
                        pair.out().close();
                    }
                }
            });
            assertEnded(DisconnectReason.CLOSED, true, loopback.untilEnded(server, pair.in()));
            assertEnded(DisconnectReason.CLOSED, false, loopback.untilEnded(pair.client(), pair.out()));
            assertEquals(taken.get(), pair.in().stats().messagesReceived());
        }
    }

    @ParameterizedTest
    @EnumSource(Way.class)
    void everyCallAtRandomLeavesEachConnectionOneEndingAndEachTagOneReceipt(Way way) throws Exception {
        Node server = way.run(loopback.idleServer(), pool);
        Node client = way.run(loopback.idleClient(), pool);
        server.whenMessage = server::echo;
        server.whenJoin = request -> pool.execute(() -> request.accept(null));
        client.whenMessage = (connection, message) -> Payloads.verify(message.payload());
        Queue<Long> receipts = new ConcurrentLinkedQueue<>();
        client.whenReceipt = (tag, receipt) -> receipts.add(tag);
        Queue<Long> tags = new ConcurrentLinkedQueue<>();
        List<Connection> dialled = new CopyOnWriteArrayList<>(List.of(client.dial(server)));

        inParallel(thread -> {
            SplittableRandom random = new SplittableRandom(thread);
            for (int i = 0; i < 600; i++) {
                if (i % 150 == 0) {
                    Connection fresh = client.dial(server);
                    dialled.add(fresh);
                    loopback.until(() -> thread % 2 == 0 || fresh.state() != ConnectionState.CONNECTING);
                }
                Connection connection = dialled.get(Math.max(0, dialled.size() - 1 - random.nextInt(8)));
                Channel channel = Channel.of(random.nextInt(4), Payloads.mode(random.nextInt(5)));
                byte[] payload = numbered(i, random.nextInt(1500));
                long tag = thread * 1000L + i;
                switch (random.nextInt(400)) {
                    case 0 -> connection.close();
                    case 1 -> connection.abort(1, "");
                    case 2 -> server.endpoint.connections().stream().limit(1).forEach(Connection::close);
                    case 3, 4, 5 -> client.endpoint.flush();
                    default -> {
                        if (i % 2 == 0) {
                            connection.trySend(channel, payload);
                        } else if (connection.sendTracked(channel, payload, tag)) {
                            tags.add(tag);
                        }
                    }
                }
            }
        });
        inParallel(thread -> (thread % 2 == 0 ? client : server).endpoint.close(ofMillis(200)));
        loopback.until(() ->
                client.ended.size() == dialled.size() && server.ended.keySet().containsAll(server.connected));

        assertTrue(tags.size() > 100, "too few sends were taken");
        assertEquals(tags.stream().sorted().toList(), receipts.stream().sorted().toList());
        for (Node node : List.of(client, server)) {
            loopback.until(() -> node.terminated().isDone() && node.stats().bufferedBytes() == 0);
            assertFalse(node.terminated().isCompletedExceptionally());
            assertEquals(0, node.stats().queuedBytes());
        }
    }

    private void inParallel(IntConsumer body) throws InterruptedException, ExecutionException {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        List<Callable<Void>> tasks = IntStream.range(0, THREADS)
                .<Callable<Void>>mapToObj(thread -> () -> {
                    start.await();
                    body.accept(thread);
                    return null;
                })
                .toList();
        for (Future<Void> result : pool.invokeAll(tasks)) {
            result.get();
        }
    }
}
