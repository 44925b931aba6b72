package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Payloads.KIB;
import static dev.windlass.reliability.behaviour.Payloads.MIB;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Connect and close cycles on real sockets, in a JVM where nothing else makes threads, sockets or garbage. */
class LeakTest {
    @TempDir
    Path folder;

    @Test
    void nothingLeaksOver200Cycles() throws Exception {
        System.out.print(ChildJvm.run(folder, Cycles.class, "200"));
    }

    @Tag("slow")
    @Test
    void nothingLeaksOver10000Cycles() throws Exception {
        System.out.print(ChildJvm.run(folder, Cycles.class, "10000"));
    }

    /** Each cycle opens a client endpoint, has a fragmented message echoed by one server, and ends in one of four ways. */
    static final class Cycles {
        private final World waiting = new LoopbackWorld();
        private final List<WeakReference<Object>> garbage = new ArrayList<>();
        private final AtomicInteger serverEndings = new AtomicInteger();
        private final Endpoint server = waiting.defaults(Endpoint.builder())
                .listener(new Listener() {
                    @Override
                    public void onMessage(Connection connection, Message message) {
                        connection.attach(message.toByteArray());
                        connection.send(message.channel(), message.payload());
                    }

                    @Override
                    public void onDisconnected(Connection connection, Disconnect disconnect) {
                        watch(connection);
                        serverEndings.incrementAndGet();
                    }
                })
                .listen(World.ANY_PORT);

        public static void main(String[] args) throws IOException {
            Cycles cycles = new Cycles();
            try (Endpoint server = cycles.server) {
                server.start();
                cycles.measure(Integer.parseInt(args[0]));
            }
        }

        private void measure(int count) throws IOException {
            long threads = threads();
            repeat(8, threads);
            awaitCollection();
            long sockets = sockets();
            long heapBytes = ChildJvm.liveHeapBytes();

            repeat(count, threads);
            // Before a collection, which would close the sockets that were left open.
            assertEquals(sockets, sockets(), "open sockets and selectors");
            awaitCollection();
            long growthBytes = ChildJvm.liveHeapBytes() - heapBytes;
            // The server remembers up to 4,096 hellos for ten seconds, to ignore their late copies.
            assertBetween(-MIB, 256 * KIB + 400L * Math.min(count, 4096), growthBytes, "the heap's growth");
            System.out.printf("%d cycles: no thread or socket left, heap %+d KiB%n", count, growthBytes / KIB);
        }

        private void repeat(int count, long threads) {
            serverEndings.set(0);
            for (int i = 0; i < count; i++) {
                cycle(i);
            }
            waiting.until(() -> serverEndings.get() == count && threads() == threads);
            waiting.until(() ->
                    server.stats().bufferedBytes() == 0 && server.connections().isEmpty());
        }

        private void awaitCollection() {
            waiting.until(this::isAllCollected, System::gc);
        }

        private void cycle(int number) {
            CountDownLatch echoed = new CountDownLatch(1);
            try (Endpoint client = waiting.defaults(Endpoint.builder())
                    .listener((connection, message) -> echoed.countDown())
                    .open(World.ANY_PORT)) {
                Connection connection = client.connect(server.localAddress());
                connection.send(RELIABLE, numbered(number, 5000));
                if (number % 2 == 0) {
                    client.start();
                } else {
                    client.start(Runnable::run);
                }
                LoopbackWorld.await(echoed);
                switch (number % 4) {
                    case 0 -> connection.close();
                    case 1 -> connection.abort(0, "");
                    case 2 -> server.connections().forEach(Connection::close);
                    default -> {}
                }
                watch(client);
                watch(connection);
            }
        }

        private synchronized void watch(Object object) {
            garbage.add(new WeakReference<>(object));
        }

        private synchronized boolean isAllCollected() {
            garbage.removeIf(reference -> reference.refersTo(null));
            return garbage.isEmpty();
        }

        private static long threads() {
            return Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> !thread.isDaemon() || thread.getName().startsWith("windlass"))
                    .count();
        }

        /** Counts sockets and selectors, and not files, which the JVM opens as it likes. It is 0 except on Linux. */
        private static long sockets() throws IOException {
            File[] descriptors = new File("/proc/self/fd").listFiles();
            long count = 0;
            for (File descriptor : descriptors == null ? new File[0] : descriptors) {
                try {
                    count += Files.readSymbolicLink(descriptor.toPath()).isAbsolute() ? 0 : 1;
                } catch (NoSuchFileException closedSince) {
                    // The listing's own descriptor, for one.
                }
            }
            return count;
        }
    }
}
