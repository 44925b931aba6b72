package dev.windlass.testkit;

import static dev.windlass.testkit.Rule.require;

import dev.windlass.core.spi.Transport;
import dev.windlass.testkit.Bench.End;
import dev.windlass.testkit.Bench.Pair;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/** What ends an {@code await} on real time. Each wait is for twice the timeout, so one that runs out is noticed. */
final class WaitRules {
    static final List<Rule> ALL = List.of(
            new Rule("await ends when its time has passed", WaitRules::timeLimit),
            new Rule("await ends when a datagram arrives", WaitRules::arrival),
            new Rule("wakeUp ends the next await", WaitRules::wakeUpFirst),
            new Rule("wakeUp ends an await on another thread", WaitRules::wakeUpDuring),
            new Rule("an interrupt ends await, is kept, and breaks nothing", WaitRules::interrupt));

    /** Makes it likely that the other thread is inside await. A sound transport passes either way. */
    private static final Duration HEAD_START = Duration.ofMillis(20);

    private interface Action {
        void run() throws Exception;
    }

    private WaitRules() {}

    private static void timeLimit(Bench bench) throws Exception {
        Transport transport = bench.listen().transport;
        for (long nanos : new long[] {0, 1, 500_000, 5_000_000}) {
            requirePrompt(bench, transport, nanos, "await(" + nanos + ") did not return");
        }
    }

    private static void arrival(Bench bench) throws Exception {
        Pair pair = bench.pair();
        ByteBuffer into = ByteBuffer.allocate(2048);
        requireWaitEnds(
                bench,
                pair.server(),
                () -> {
                    while (pair.server().transport.receive(into.clear()) != null) {
                        if (into.position() == 77) {
                            return true;
                        }
                    }
                    return false;
                },
                () -> bench.send(pair.client(), pair.toServer(), bench.payload(77)));
    }

    private static void wakeUpFirst(Bench bench) throws Exception {
        Transport transport = bench.listen().transport;
        for (int i = 0; i < 3; i++) {
            transport.wakeUp();
            transport.receive(ByteBuffer.allocate(2048));
            requirePrompt(bench, transport, longWaitNanos(bench), "await went on after wakeUp");
        }
    }

    private static void wakeUpDuring(Bench bench) throws Exception {
        End end = bench.listen();
        AtomicBoolean woken = new AtomicBoolean();
        requireWaitEnds(bench, end, woken::get, () -> {
            woken.set(true);
            end.transport.wakeUp();
        });
    }

    private static void interrupt(Bench bench) throws Exception {
        Pair pair = bench.pair();
        Transport transport = pair.server().transport;
        Thread.currentThread().interrupt();
        try {
            requirePrompt(bench, transport, longWaitNanos(bench), "await went on in an interrupted thread");
            transport.receive(ByteBuffer.allocate(2048));
            bench.offer(pair.server(), pair.toClient(), bench.payload(32));
            require(Thread.currentThread().isInterrupted(), "the interrupt status was cleared");
        } finally {
            Thread.interrupted();
        }
        bench.deliver(pair.client(), pair.toServer(), pair.server(), 32);
        bench.deliver(pair.server(), pair.toClient(), pair.client(), 32);
    }

    private static void requirePrompt(Bench bench, Transport transport, long waitNanos, String failure)
            throws IOException {
        long startNanos = bench.now();
        transport.await(waitNanos);
        require(bench.now() - startNanos < bench.timeout.toNanos(), failure + " for " + bench.timeout + " or more");
    }

    /** Has another thread wait on that end until it is done, which the trigger must make it notice. */
    private static void requireWaitEnds(Bench bench, End end, Callable<Boolean> done, Action trigger) throws Exception {
        AtomicBoolean abandoned = new AtomicBoolean();
        FutureTask<Boolean> waiter = new FutureTask<>(() -> {
            while (!abandoned.get() && !done.call()) {
                end.transport.await(longWaitNanos(bench));
            }
            return true;
        });
        end.tended = false;
        Thread thread = Bench.startThread(waiter);
        try {
            bench.within(HEAD_START, waiter::isDone);
            trigger.run();
            bench.until(waiter::isDone, "await did not end");
            waiter.get();
        } finally {
            // The transport is closed next, and only one thread at a time may use it.
            abandoned.set(true);
            thread.interrupt();
            thread.join();
        }
    }

    private static long longWaitNanos(Bench bench) {
        return 2 * bench.timeout.toNanos();
    }
}
