package dev.windlass.reliability.link;

import static org.junit.jupiter.api.Assertions.assertNull;

import dev.windlass.core.spi.TransportProvider;
import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import dev.windlass.reliability.Receipt;
import dev.windlass.testkit.Link;
import dev.windlass.testkit.SimHost;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A started client and server on the simulator, connected, with all that each end hears recorded. */
final class Pair {
    final Bench bench;
    final SimHost clientHost;
    final SimHost serverHost;
    final Endpoint client;
    final Endpoint server;
    final Connection toServer;
    final Connection toClient;
    final List<Heard> heard = new ArrayList<>();
    final Map<Long, Receipt> receipts = new LinkedHashMap<>();
    final Map<Long, Long> receiptNanos = new HashMap<>();

    /** A message that starts with a number. */
    record Heard(Channel channel, long key, long value, long atNanos) {}

    Pair(long seed, Link link) {
        this(seed, link, builder -> builder, host -> host);
    }

    Pair(
            long seed,
            Link link,
            UnaryOperator<Endpoint.Builder> settings,
            Function<SimHost, TransportProvider> serverTransport) {
        bench = new Bench(seed, Bench.Polling.EVENT);
        clientHost = bench.net.host("client");
        serverHost = bench.net.host("server");
        Endpoint.Builder builder = settings.apply(Endpoint.builder()).listener(new Listener() {
            @Override
            public void onMessage(Connection connection, Message message) {
                heard.add(new Heard(
                        message.channel(), message.key(), message.payload().getLong(), bench.net.nanoTime()));
            }

            @Override
            public void onReceipt(Connection connection, long tag, Receipt receipt) {
                assertNull(receipts.put(tag, receipt), "a second receipt");
                receiptNanos.put(tag, bench.net.nanoTime());
            }
        });
        server = bench.run(builder.transport(serverTransport.apply(serverHost)).listen(7777));
        client = bench.run(builder.transport(clientHost).open());
        link(link);
        toServer = client.connect("server:7777");
        bench.net.runUntil(() -> toServer.state() == ConnectionState.CONNECTED, Duration.ofSeconds(10));
        toClient = server.connections().get(0);
    }

    static byte[] numbered(long value, int sizeBytes) {
        return ByteBuffer.allocate(sizeBytes).putLong(value).array();
    }

    void link(Link link) {
        clientHost.uplink(link);
        clientHost.downlink(link);
    }

    void run(long millis) {
        bench.net.runFor(Bench.ms(millis));
    }

    List<Long> values(Channel channel) {
        return heard.stream()
                .filter(message -> message.channel().equals(channel))
                .map(Heard::value)
                .toList();
    }
}
