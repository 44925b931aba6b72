package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.library.Inbox;
import dev.windlass.benchmarks.library.Side;
import dev.windlass.benchmarks.library.SideOptions;
import dev.windlass.benchmarks.measure.Meters;
import dev.windlass.benchmarks.relay.Relay;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Exchanger;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Connects a library's client and server, and runs a script on each, on a thread each. */
final class Pair {
    private static final long NAP_NANOS = 500_000;

    /** What one end does once both are connected. */
    abstract static class Script implements Inbox {
        private @Nullable Side side;
        private volatile Thread thread = Thread.currentThread();

        abstract void run() throws IOException;

        final Side side() {
            return Objects.requireNonNull(side);
        }

        final long cpuNanos() {
            return Meters.cpuNanos(thread);
        }

        final long allocatedBytes() {
            return Meters.allocatedBytes(thread);
        }

        /** Polls and then sleeps half a millisecond: the pace of every library on a distant path. */
        final void pollAndNap() throws IOException {
            side().poll();
            LockSupport.parkNanos(NAP_NANOS);
        }
    }

    private final Trial trial;
    private final int connections;
    private final @Nullable Relay relay;
    private final Exchanger<List<SocketAddress>> addresses = new Exchanger<>();
    private final AtomicInteger ready = new AtomicInteger();

    Pair(Trial trial, int connections, @Nullable Relay relay) {
        this.trial = trial;
        this.connections = connections;
        this.relay = relay;
    }

    /** Returns when both scripts have. */
    void run(Script client, Script server) throws InterruptedException {
        Thread serving = Daemon.start(trial.library()::newThread, "server", () -> play(server, true));
        Daemon.start(trial.library()::newThread, "client", () -> play(client, false))
                .join();
        serving.join();
    }

    private void play(Script script, boolean server)
            throws IOException, GeneralSecurityException, InterruptedException {
        Side side = trial.library()
                .open(
                        new SideOptions(
                                server, connections, trial.datagramBytes(), relay != null, Path.of(trial.scratch())),
                        script);
        script.side = side;
        script.thread = Thread.currentThread();
        List<SocketAddress> own = new ArrayList<>();
        for (int i = 0; i < connections; i++) {
            own.add(relay == null ? side.address(i) : relay.route(side.address(i)));
        }
        List<SocketAddress> peers = addresses.exchange(own);
        for (int i = 0; i < connections; i++) {
            side.link(i, peers.get(i));
        }
        Deadline deadline = Deadline.afterSeconds(20);
        while (!side.isReady()) {
            deadline.check("the connections");
            script.pollAndNap();
        }
        ready.incrementAndGet();
        while (ready.get() < 2) {
            script.pollAndNap();
        }
        script.run();
    }
}
