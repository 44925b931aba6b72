package dev.windlass.benchmarks.library;

import io.netty.util.concurrent.FastThreadLocalThread;

/** Netty pools its objects only on threads of its own class. Kept apart, since other trials have no Netty to load. */
final class NettyThreads {
    private NettyThreads() {}

    static Thread newThread(Runnable task) {
        return new FastThreadLocalThread(task);
    }
}
