package dev.windlass.testkit;

import static dev.windlass.testkit.Rule.require;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import dev.windlass.core.spi.TransportProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The transports of one conformance check. While a check waits, the bench keeps them all working, and holds every
 * receive to the rules for buffers and content.
 */
final class Bench implements AutoCloseable {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private static final Duration TICK = Duration.ofMillis(1);
    private static final long RESEND_NANOS = 250_000_000;
    /** Buffers start at this position and end this far before their capacity, to catch code that ignores either. */
    private static final int MARGIN = 3;

    private static final int MAX_READS_PER_TICK = 64;

    final TransportProvider provider;
    final Duration timeout;

    private final @Nullable SimNetwork network;
    private final List<End> ends = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private final Set<ByteBuffer> sent = new HashSet<>();
    private final ByteBuffer[] buffers = {ByteBuffer.allocate(4096), ByteBuffer.allocateDirect(4096)};
    private int sends;
    private int receives;

    record Received(ByteBuffer bytes, SocketAddress from) {}

    static final class End {
        final Transport transport;
        final List<Received> inbox = new ArrayList<>();
        /** The space offered to each receive. */
        int room = 2048;
        /** False while it is closed, or in the hands of another thread. */
        boolean tended = true;

        End(Transport transport) {
            this.transport = transport;
        }

        @Nullable
        SocketAddress senderOf(ByteBuffer payload) {
            ByteBuffer expected = payload.slice(0, Math.min(room, payload.limit()));
            return inbox.stream()
                    .filter(received -> received.bytes().equals(expected))
                    .map(Received::from)
                    .findFirst()
                    .orElse(null);
        }

        void close() {
            tended = false;
            transport.close();
        }
    }

    /** A client and a server that have heard each other, and what each calls the other. */
    record Pair(End client, SocketAddress toServer, End server, SocketAddress toClient) {}

    Bench(TransportProvider provider, @Nullable SimNetwork network, Duration timeout) {
        this.provider = provider;
        this.network = network;
        this.timeout = timeout;
    }

    static Thread startThread(Runnable task) {
        Thread thread = new Thread(task, "windlass-conformance");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    End open(TransportOptions options) throws IOException {
        End end = new End(provider.open(options));
        ends.add(end);
        return end;
    }

    End listen() throws IOException {
        return open(TransportOptions.listen(ANY_PORT));
    }

    End dial() throws IOException {
        return open(TransportOptions.dial(ANY_PORT));
    }

    Pair pair() throws Exception {
        return pair(dial(), listen());
    }

    Pair pair(End client, End server) throws Exception {
        SocketAddress toServer = resolve(client, server.transport.localAddress());
        SocketAddress toClient = deliver(client, toServer, server, 32);
        deliver(server, toClient, client, 32);
        return new Pair(client, toServer, server, toClient);
    }

    SocketAddress resolve(End end, SocketAddress address) throws Exception {
        CompletableFuture<List<SocketAddress>> peers =
                end.transport.resolve(address).toCompletableFuture();
        until(peers::isDone, "resolve(" + address + ") did not complete");
        require(!peers.get().isEmpty(), "resolve(" + address + ") gave no peer");
        return peers.get().get(0);
    }

    /** Returns random bytes, which may from now on arrive anywhere. */
    ByteBuffer payload(int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        ByteBuffer payload = ByteBuffer.wrap(bytes);
        sent.add(payload);
        return payload;
    }

    /** Sends once, from a heap or direct buffer that is overwritten straight afterwards. */
    SendResult offer(End from, SocketAddress peer, ByteBuffer payload) throws IOException {
        ByteBuffer buffer = buffers[sends++ % buffers.length].clear();
        buffer.put(MARGIN, payload, 0, payload.limit()).position(MARGIN).limit(MARGIN + payload.limit());
        SendResult result = Objects.requireNonNull(from.transport.send(buffer, peer), "send's result");
        buffer.clear().put(new byte[buffer.capacity()]);
        return result;
    }

    void send(End from, SocketAddress peer, ByteBuffer payload) throws Exception {
        until(() -> offer(from, peer, payload) == SendResult.SENT, "send to " + peer + " never answered SENT");
    }

    /** Sends a new datagram, again if it is lost, and returns the sender as the receiver saw it. */
    SocketAddress deliver(End from, SocketAddress peer, End to, int size) throws Exception {
        ByteBuffer payload = payload(size);
        long[] sendAt = {now()};
        until(
                () -> {
                    if (to.senderOf(payload) != null) {
                        return true;
                    }
                    if (now() - sendAt[0] >= 0) {
                        send(from, peer, payload);
                        sendAt[0] = now() + RESEND_NANOS;
                    }
                    return false;
                },
                "a datagram of " + size + " B for " + peer + " did not arrive");
        return Objects.requireNonNull(to.senderOf(payload));
    }

    void until(Callable<Boolean> condition, String failure) throws Exception {
        require(within(timeout, condition), failure + " within " + timeout);
    }

    boolean within(Duration limit, Callable<Boolean> condition) throws Exception {
        long startNanos = now();
        while (!condition.call()) {
            if (now() - startNanos > limit.toNanos()) {
                return false;
            }
            tick();
        }
        return true;
    }

    void tick() throws IOException, InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        boolean idle = true;
        for (End end : ends) {
            for (int reads = 0; end.tended && reads < MAX_READS_PER_TICK && read(end); reads++) {
                idle = false;
            }
        }
        for (End end : ends) {
            if (idle && end.tended) {
                end.transport.await(TICK.toNanos() / ends.size());
            }
        }
        if (network != null) {
            network.runFor(TICK);
        } else if (idle) {
            // An await may return at once, and a transport's own threads may need the core.
            LockSupport.parkNanos(TICK.toNanos() / 10);
        }
    }

    long now() {
        return network == null ? System.nanoTime() : network.nanoTime();
    }

    @Override
    public void close() {
        if (!ends.isEmpty()) {
            // Recursion closes them all even if one throws, and keeps every exception.
            try (Transport first = ends.remove(0).transport) {
                close();
            }
        }
    }

    private boolean read(End end) throws IOException {
        ByteBuffer buffer = buffers[receives % buffers.length].clear();
        buffer.position(MARGIN).limit(MARGIN + end.room);
        SocketAddress from = end.transport.receive(buffer);
        require(buffer.limit() == MARGIN + end.room, "receive moved the buffer's limit");
        if (from == null) {
            require(buffer.position() == MARGIN, "receive returned null but moved the buffer's position");
            return false;
        }
        receives++;
        require(buffer.position() > MARGIN, "receive returned a sender but did not advance the buffer's position");
        byte[] bytes = new byte[buffer.position() - MARGIN];
        buffer.get(MARGIN, bytes);
        require(
                sent.contains(ByteBuffer.wrap(bytes)) || (bytes.length == end.room && startsOneSent(bytes)),
                "received " + bytes.length + " B that are not a datagram as it was sent");
        end.inbox.add(new Received(ByteBuffer.wrap(bytes), from));
        return true;
    }

    private boolean startsOneSent(byte[] start) {
        return sent.stream().anyMatch(payload -> payload.mismatch(ByteBuffer.wrap(start)) == start.length);
    }
}
