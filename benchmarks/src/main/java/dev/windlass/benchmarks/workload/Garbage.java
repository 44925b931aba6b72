package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.library.Loopback;
import dev.windlass.benchmarks.library.Messages;
import dev.windlass.benchmarks.measure.AllocationProfile;
import dev.windlass.benchmarks.measure.Allocator;
import dev.windlass.benchmarks.measure.Meters;
import dev.windlass.benchmarks.measure.Metric;
import dev.windlass.benchmarks.measure.Readings;
import dev.windlass.benchmarks.measure.Sequence;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Endpoint;
import java.io.IOException;

/** Every allocation of both ends, on one thread, while 32 B messages are echoed a batch at a time. */
final class Garbage {
    private static final int SIZE_BYTES = 32;

    private final byte[] message = Messages.blank(SIZE_BYTES);
    private final Sequence echoes = new Sequence(1, SIZE_BYTES);
    private final Endpoint server;
    private final Endpoint client;
    private final Connection connection;
    private final int batch;
    private long sent;

    private Garbage(Trial trial, int batch) {
        this.batch = batch;
        server = Endpoints.builder(trial)
                .listener((from, in) -> from.send(in.channel(), in.payload()))
                .listen(Loopback.ANY_PORT);
        client = Endpoints.builder(trial)
                .listener((from, in) -> echoes.onMessage(
                        0, in.payload().remaining(), in.payload().getLong(0)))
                .open(Loopback.ANY_PORT);
        connection = client.connect(server.localAddress());
    }

    static Readings run(Trial trial, int batch) throws IOException {
        return new Garbage(trial, batch).profile(trial);
    }

    private Readings profile(Trial trial) throws IOException {
        // Starting the recorder takes a while and undoes some compiling, so it comes before the warm-up.
        AllocationProfile profile = new AllocationProfile();
        Warmup.run(trial.warmupNanos(), this::echoFor);
        long sentBefore = sent;
        long packetsBefore = packets();
        profile.start();
        long allocatedBefore = Meters.allocatedBytes(Thread.currentThread());
        echoFor(trial.sampleNanos());
        long allocated = Meters.allocatedBytes(Thread.currentThread()) - allocatedBefore;
        profile.stop();
        echoes.verify(sent);
        double messages = 2.0 * (sent - sentBefore);
        double packets = (double) (packets() - packetsBefore);
        long own = profile.bytes(Allocator.WINDLASS);
        long cipher = profile.bytes(Allocator.CIPHER);
        long socket = profile.bytes(Allocator.SOCKET);
        // The thread's own counter shows whether the profile missed anything.
        long rest = allocated - own - cipher - socket;
        if (Math.abs(rest) > 65_536 + allocated / 100) {
            throw new IllegalStateException("the profile leaves " + rest + " of " + allocated + " B unexplained");
        }
        Readings readings = new Readings()
                .add(Metric.OWN_GARBAGE, own / messages)
                .add(Metric.CIPHER_GARBAGE, cipher / packets)
                .add(Metric.SOCKET_GARBAGE, socket / packets)
                .add(Metric.OTHER_GARBAGE, rest / messages)
                .add(Metric.MESSAGES_PER_PACKET, messages / packets);
        profile.largestOwnSites(5).forEach(site -> readings.note(site + ", over " + (long) messages + " messages"));
        return readings;
    }

    private long packets() {
        return client.stats().packetsSent() + server.stats().packetsSent();
    }

    private void echoFor(long nanos) {
        Deadline end = Deadline.afterNanos(nanos);
        Deadline patience = Deadline.afterNanos(nanos + 10_000_000_000L);
        do {
            echoBatch(patience);
        } while (end.isAhead());
    }

    private void echoBatch(Deadline patience) {
        for (int i = 0; i < batch; i++) {
            connection.send(Endpoints.CHANNEL, Messages.label(message, sent++, 0));
        }
        while (echoes.count() < sent) {
            patience.check("the echoes");
            client.poll();
            server.poll();
        }
    }
}
