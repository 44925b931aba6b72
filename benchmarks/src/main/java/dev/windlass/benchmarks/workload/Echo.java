package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.library.Messages;
import java.io.IOException;

/** A spinning script that sends every message back from inside the callback. */
final class Echo extends Pair.Script {
    private final byte[] reply;
    private volatile boolean stopped;

    Echo(int sizeBytes) {
        reply = Messages.blank(sizeBytes);
    }

    @Override
    public void onMessage(int connection, int sizeBytes, long number, long stampNanos) {
        if (sizeBytes != reply.length || !side().trySend(connection, Messages.label(reply, number, stampNanos))) {
            throw new IllegalStateException("message " + number + " of " + sizeBytes + " B could not be echoed");
        }
    }

    @Override
    void run() throws IOException {
        while (!stopped) {
            side().poll();
        }
    }

    void stop() {
        stopped = true;
    }
}
