package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.library.Loopback;
import dev.windlass.benchmarks.library.Messages;
import dev.windlass.benchmarks.measure.Metric;
import dev.windlass.benchmarks.measure.Readings;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.Message;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One message of 4 MiB and one of 40 MiB in turn, each timed from {@code send} to the callback. */
final class LargeMessages {
    private static final int MIB = 1 << 20;

    private record Arrival(long nanos, boolean intact) {}

    private final byte[] small = Messages.blank(4 * MIB);
    private final byte[] large = Messages.blank(40 * MIB);
    private final Queue<Arrival> arrivals = new ConcurrentLinkedQueue<>();
    private final Endpoint client;
    private final Connection connection;
    private volatile byte[] expected = small;
    private long sent;

    private LargeMessages(Trial trial) {
        Endpoint.Builder builder =
                Endpoints.builder(trial).maxMessageSize(64 * MIB).sendQueueLimit(128L * MIB);
        client = builder.open(Loopback.ANY_PORT);
        Endpoint server =
                builder.listener((from, message) -> onMessage(message)).listen(Loopback.ANY_PORT);
        Daemon.start("server", () -> {
            while (!Thread.currentThread().isInterrupted()) {
                server.poll();
            }
        });
        connection = client.connect(server.localAddress());
    }

    static Readings run(Trial trial) {
        LargeMessages messages = new LargeMessages(trial);
        messages.sendFor(trial.warmupNanos());
        return messages.sendFor(trial.sampleNanos());
    }

    private void onMessage(Message message) {
        long nanos = System.nanoTime();
        arrivals.add(new Arrival(nanos, message.payload().equals(ByteBuffer.wrap(expected))));
    }

    private Readings sendFor(long nanos) {
        Readings readings = new Readings();
        Deadline end = Deadline.afterNanos(nanos);
        do {
            readings.add(Metric.SMALL_MILLIS, millisFor(small)).add(Metric.LARGE_MILLIS, millisFor(large));
        } while (end.isAhead());
        return readings;
    }

    private double millisFor(byte[] message) {
        Deadline deadline = Deadline.afterSeconds(30);
        expected = Messages.label(message, sent++, 0);
        long startNanos = System.nanoTime();
        connection.send(Endpoints.CHANNEL, message);
        while (arrivals.isEmpty() || connection.queuedBytes(Endpoints.CHANNEL) > 0) {
            deadline.check("a large message");
            client.poll();
            if (connection.state() == ConnectionState.CLOSED) {
                throw new IllegalStateException("the connection closed under a message of " + message.length + " B");
            }
        }
        Arrival arrival = arrivals.remove();
        if (!arrival.intact) {
            throw new IllegalStateException("a message of " + message.length + " B arrived altered");
        }
        return (arrival.nanos - startNanos) / 1e6;
    }
}
