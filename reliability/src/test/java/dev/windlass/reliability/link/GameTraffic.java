package dev.windlass.reliability.link;

import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Endpoint;
import dev.windlass.testkit.Link;
import dev.windlass.testkit.SimHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Small reliable in-order messages both ways at a steady rate: 4 s of warm-up, then a sampled stretch. */
final class GameTraffic {
    int perSecond = 60;
    int sizeBytes = 100;
    int connections = 20;
    int seconds = 10;
    long seed = 1;
    boolean redundancy = true;
    Bench.Polling polling = Bench.Polling.EVENT;
    Link up = path(50);
    Link down = up;

    record Result(double p50Ms, double p99Ms, double bytesPerByte, double deliveredShare) {}

    /** Returns a one-way path with a tenth of its delay as jitter. */
    static Link path(long delayMillis) {
        return Link.perfect()
                .withDelay(Bench.ms(delayMillis))
                .withJitter(Duration.ofNanos(delayMillis * Bench.MS / 10));
    }

    static GameTraffic at(int perSecond, double loss) {
        GameTraffic traffic = new GameTraffic().over(path(50).withLoss(loss));
        traffic.perSecond = perSecond;
        return traffic;
    }

    GameTraffic over(Link link) {
        up = link;
        down = link;
        return this;
    }

    GameTraffic with(Consumer<GameTraffic> change) {
        change.accept(this);
        return this;
    }

    Result run() {
        Bench bench = new Bench(seed, polling);
        long fromNanos = 4000 * Bench.MS;
        long toNanos = fromNanos + seconds * 1000L * Bench.MS;
        List<Long> delays = new ArrayList<>();
        Endpoint.Builder builder = Endpoint.builder().listener((connection, message) -> {
            long sentNanos = message.payload().getLong();
            if (sentNanos >= fromNanos && sentNanos < toNanos) {
                delays.add(bench.net.nanoTime() - sentNanos);
            }
        });
        if (!redundancy) {
            builder.redundancyLimit(0);
        }
        List<SimHost> hosts = new ArrayList<>(List.of(bench.net.host("server")));
        Endpoint server = bench.run(builder.transport(hosts.get(0)).listen(7777));
        long[] sampled = {0};
        Consumer<Connection> send = connection -> {
            if (connection.state() == ConnectionState.CONNECTED) {
                connection.send(Delivery.RELIABLE_IN_ORDER, bench.stamped(sizeBytes));
                sampled[0] += bench.net.nanoTime() >= fromNanos && bench.net.nanoTime() < toNanos ? 1 : 0;
            }
        };
        bench.tick(perSecond, () -> server.connections().forEach(send));
        for (int i = 0; i < connections; i++) {
            SimHost host = bench.net.host("client-" + i);
            host.uplink(up);
            host.downlink(down);
            hosts.add(host);
            Connection connection = bench.run(builder.transport(host).open()).connect("server:7777");
            bench.tick(perSecond, () -> send.accept(connection));
        }
        bench.net.runFor(Duration.ofNanos(fromNanos));
        long wireBytes = -hosts.stream().mapToLong(Bench::wireBytes).sum();
        bench.net.runFor(Duration.ofSeconds(seconds));
        wireBytes += hosts.stream().mapToLong(Bench::wireBytes).sum();
        bench.net.runFor(Duration.ofSeconds(3));
        return new Result(
                Bench.percentileMs(delays, 0.5),
                Bench.percentileMs(delays, 0.99),
                (double) wireBytes / sampled[0] / sizeBytes,
                (double) delays.size() / sampled[0]);
    }
}
