package dev.windlass.reliability.engine;

import dev.windlass.core.spi.Transport;
import dev.windlass.reliability.session.Commons;
import dev.windlass.reliability.session.Ending;
import dev.windlass.reliability.session.Session;
import dev.windlass.reliability.support.Addresses;
import dev.windlass.reliability.support.Flight;
import dev.windlass.reliability.support.Log;
import dev.windlass.reliability.support.Nanos;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One pass over all that is due, the wait between passes, and the end. Only the owner of the I/O calls it. */
final class IoLoop {
    private static final int DATAGRAMS_PER_BATCH = 64;
    private static final int MOST_BATCHES = 128;
    private static final int MOST_REPLY_ROUNDS = 4;
    private static final long SPIN_NANOS = 5_000;
    private static final long TIDY_INTERVAL_NANOS = 2 * Nanos.SECOND;

    /** Coming back this much later than meant is a pause of the process. */
    private static final long PAUSE_NANOS = 250 * Nanos.MILLISECOND;

    final RouteTable routes;
    final Dispatcher dispatcher;
    final Discovery discovery;
    final Router router;
    final CompletableFuture<Void> terminated = new CompletableFuture<>();

    private final Commons commons;
    private final Transport transport;
    private final Transmitter transmitter;
    private final @Nullable Doorman doorman;
    private volatile long closeByNanos = Nanos.NEVER;
    private volatile boolean stopped;
    private long expectedBackNanos = Nanos.NEVER;
    private long lastPassNanos;
    private long tidyAtNanos;
    private int callbacks;
    private boolean received;

    /** A failure met inside {@link #flush}, which may be inside a callback. The next pass acts on it. */
    private @Nullable Exception failure;

    /** Takes the identity to listen with, or null to only dial out. */
    IoLoop(Commons commons, Transport transport, @Nullable Identity listener) {
        this.commons = commons;
        this.transport = transport;
        routes = new RouteTable(commons, transport);
        transmitter = new Transmitter(commons, transport, routes);
        dispatcher = new Dispatcher(commons);
        doorman = listener == null ? null : new Doorman(commons, routes, transmitter, listener);
        discovery = new Discovery(commons, transmitter, dispatcher, listener == null ? null : listener.serverKey());
        router = new Router(commons, routes, doorman, discovery);
    }

    boolean isClosing() {
        return closeByNanos != Nanos.NEVER;
    }

    boolean isStopped() {
        return stopped;
    }

    /** Returns whether the last pass read a datagram. */
    boolean hasReceived() {
        return received;
    }

    /** Starts to close every connection. Any thread may call it. */
    void beginClose(long limitNanos) {
        synchronized (commons.lock) {
            closeByNanos = Math.min(closeByNanos, commons.clock.getAsLong() + limitNanos);
            if (doorman != null) {
                doorman.shut();
            }
            commons.roster.sessions().forEach(session -> session.close(Ending.endpointClosed(), limitNanos));
            commons.agenda.wake();
        }
    }

    /** Does what is due, and returns the number of callbacks that ran. */
    int step() {
        callbacks = 0;
        received = false;
        if (stopped) {
            return 0;
        }
        try {
            work();
            if (isClosing() && isDone()) {
                synchronized (commons.lock) {
                    routes.sessions().forEach(Session::cutShort);
                }
                transmitter.run();
                stop(null);
            }
        } catch (IOException | RuntimeException e) {
            stop(e);
        }
        return callbacks;
    }

    void flush() {
        try {
            if (!stopped) {
                transmitter.run();
            }
        } catch (IOException | RuntimeException e) {
            failure = e;
        }
    }

    /** Returns how long to wait before the next pass, at most this long. From now on new work wakes the transport. */
    long beginWait(long mostNanos) {
        long nowNanos = commons.clock.getAsLong();
        synchronized (commons.lock) {
            if (commons.agenda.hasSendable()
                    || (doorman != null && doorman.hasWork())
                    || (isClosing() && routes.isEmpty())) {
                return 0;
            }
            long deadlineNanos = Math.min(
                    Math.min(routes.nextDeadlineNanos(), discovery.deadlineNanos()),
                    Math.min(closeByNanos, tidyAtNanos));
            long waitNanos = Nanos.clamp(deadlineNanos - nowNanos, 0, Math.min(mostNanos, dispatcher.patienceNanos()));
            commons.agenda.setSleeping(waitNanos > 0);
            expectedBackNanos = nowNanos + waitNanos;
            return waitNanos;
        }
    }

    /** Waits until there may be something to do, at most this long. */
    void await(long mostNanos) {
        long waitNanos = stopped ? 0 : beginWait(mostNanos);
        try {
            if (waitNanos > 0) {
                transport.await(waitNanos);
            }
        } catch (IOException | RuntimeException e) {
            stop(e);
        }
    }

    /** Ends every connection that is left, frees the port, and sees to the last callbacks. */
    void stop(@Nullable Throwable cause) {
        if (stopped) {
            return;
        }
        stopped = true;
        if (cause != null) {
            Log.ENDPOINT.warn("the endpoint on " + Addresses.describe(transport.localAddress()) + " failed", cause);
        }
        try {
            synchronized (commons.lock) {
                closeByNanos = 0;
                Ending why =
                        cause == null ? Ending.endpointClosed() : Ending.transportFailed(commons.transportName, cause);
                commons.roster.sessions().forEach(session -> session.endQuietly(why));
            }
            discovery.completeAll();
            closeTransport();
            dispatcher.dispatchLast();
        } finally {
            if (cause == null) {
                terminated.complete(null);
            } else {
                terminated.completeExceptionally(cause);
            }
        }
    }

    private void work() throws IOException {
        if (failure != null) {
            stop(failure);
            return;
        }
        long startNanos = commons.clock.getAsLong();
        commons.pollGap.onPoll(startNanos - expectedBackNanos, startNanos);
        // A spinning poller has at most a moment's datagrams waiting, so it answers the first without looking for more.
        boolean spinning = startNanos > lastPassNanos && startNanos - lastPassNanos < SPIN_NANOS;
        lastPassNanos = startNanos;
        boolean sendable;
        synchronized (commons.lock) {
            commons.agenda.setSleeping(false);
            sendable = commons.agenda.hasSendable();
        }
        if (sendable) {
            transmitter.run();
        }
        // What is waiting is read before any timer runs, so that a pause of this process is not blamed on the peers.
        int batchDatagrams = spinning ? 1 : DATAGRAMS_PER_BATCH;
        for (int batch = 0; batch < MOST_BATCHES && receiveBatch(batchDatagrams); batch++) {
            transmitter.run();
            batchDatagrams = DATAGRAMS_PER_BATCH;
        }
        long nowNanos = commons.clock.getAsLong();
        expectedBackNanos = nowNanos;
        synchronized (commons.lock) {
            routes.runTimers(nowNanos);
        }
        discovery.work(nowNanos);
        if (nowNanos >= tidyAtNanos) {
            tidy(nowNanos);
        }
        int round = 0;
        do {
            callbacks += dispatcher.dispatch();
            transmitter.run();
        } while (++round < MOST_REPLY_ROUNDS && hasCallbacks());
        if (doorman != null) {
            doorman.work(doorman.hasWork() ? commons.clock.getAsLong() : nowNanos);
        }
    }

    /** Returns whether more may be waiting. */
    private boolean receiveBatch(int mostDatagrams) throws IOException {
        ByteBuffer datagram = commons.workspace.inbound;
        for (int i = 0; i < mostDatagrams; i++) {
            SocketAddress from = transport.receive(datagram.clear());
            if (from == null) {
                return false;
            }
            datagram.flip();
            long nowNanos = commons.clock.getAsLong();
            boolean prompt = nowNanos - PAUSE_NANOS < expectedBackNanos;
            if (!prompt && !received) {
                Flight.stalled(0, "not polled", nowNanos - expectedBackNanos);
            }
            received = true;
            router.onDatagram(from, prompt, nowNanos);
            callbacks += dispatcher.dispatch();
        }
        return true;
    }

    private boolean hasCallbacks() {
        synchronized (commons.lock) {
            return dispatcher.patienceNanos() == 0;
        }
    }

    private boolean isDone() {
        synchronized (commons.lock) {
            return routes.isEmpty() || commons.clock.getAsLong() >= closeByNanos;
        }
    }

    private void tidy(long nowNanos) {
        tidyAtNanos = nowNanos + TIDY_INTERVAL_NANOS;
        synchronized (commons.lock) {
            commons.buffers.trim();
            routes.trim();
        }
        if (doorman != null) {
            doorman.expire(nowNanos);
        }
    }

    private void closeTransport() {
        try {
            transport.close();
        } catch (RuntimeException e) {
            Log.ENDPOINT.warn("closing the transport failed", e);
        }
    }
}
