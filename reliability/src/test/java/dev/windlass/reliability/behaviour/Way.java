package dev.windlass.reliability.behaviour;

import static java.time.Duration.ofMillis;

import java.util.concurrent.Executor;

/** The three ways to run an endpoint on real sockets, each without the test's own thread. */
enum Way {
    POLL,
    THREAD,
    EXECUTOR;

    Node run(Node node, Executor pool) {
        switch (this) {
            case POLL ->
                pool.execute(() -> {
                    while (!node.terminated().isDone()) {
                        node.endpoint.poll(ofMillis(100));
                    }
                });
            case THREAD -> node.start();
            case EXECUTOR -> node.start(pool);
        }
        return node;
    }
}
