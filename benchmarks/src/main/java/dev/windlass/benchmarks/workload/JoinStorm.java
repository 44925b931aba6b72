package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.library.Loopback;
import dev.windlass.benchmarks.measure.Metric;
import dev.windlass.benchmarks.measure.Readings;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import java.net.SocketAddress;
import java.util.List;
import java.util.stream.Stream;

/** A thousand clients, each with a socket of its own, dial a server that has just started. */
final class JoinStorm implements Listener {
    private static final int CLIENTS = 1000;

    private int connected;
    private int failed;
    private long lastNanos;
    private String lastFailure = "";

    private JoinStorm() {}

    static Readings run(Trial trial) {
        JoinStorm storm = new JoinStorm();
        SocketAddress server = new EchoServer(trial).endpoint().localAddress();
        Endpoint.Builder builder = Endpoints.builder(trial).listener(storm);
        List<Endpoint> clients = Stream.generate(() -> builder.open(Loopback.ANY_PORT))
                .limit(CLIENTS)
                .toList();
        long startNanos = System.nanoTime();
        storm.lastNanos = startNanos;
        clients.forEach(client -> client.connect(server));
        Deadline deadline = Deadline.afterSeconds(40);
        while (storm.connected + storm.failed < CLIENTS) {
            deadline.check("every client to connect or fail");
            clients.forEach(Endpoint::poll);
        }
        Readings readings = new Readings()
                .add(Metric.NOT_JOINED, storm.failed)
                .add(Metric.JOIN_SECONDS, (storm.lastNanos - startNanos) / 1e9);
        return storm.failed == 0 ? readings : readings.note("the last failure: " + storm.lastFailure);
    }

    @Override
    public void onConnected(Connection connection) {
        connection.attach(this);
        connected++;
        lastNanos = System.nanoTime();
    }

    @Override
    public void onDisconnected(Connection connection, Disconnect disconnect) {
        if (connection.attachment() != null) {
            connected--;
        }
        failed++;
        lastFailure = disconnect.reason().toString();
    }

    @Override
    public void onMessage(Connection connection, Message message) {}
}
