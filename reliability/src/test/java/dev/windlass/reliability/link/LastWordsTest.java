package dev.windlass.reliability.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import dev.windlass.reliability.ServerIdentity;
import dev.windlass.testkit.Link;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What must still happen at the edges of a callback's or a connection's life. */
class LastWordsTest {
    private static final Link PATH = Link.perfect().withDelay(Bench.ms(25));

    @Test
    void aCloseWaitsUntilThePeerHasSkippedAnExpiredMessage() {
        Pair pair = new Pair(1, PATH);
        pair.run(1000);
        Channel channel = Channel.of(1, Delivery.RELIABLE_IN_ORDER);
        pair.clientHost.uplink(PATH.withLoss(1));
        pair.toServer.send(channel.withExpiry(Bench.ms(40)), Pair.numbered(1, 8));
        pair.run(1);
        pair.clientHost.uplink(PATH);
        pair.toServer.send(channel, Pair.numbered(2, 8));
        pair.toServer.close();
        pair.run(37);
        pair.clientHost.uplink(PATH.withLoss(1)); // The floor is lost too.
        pair.run(4);
        pair.clientHost.uplink(PATH);
        pair.run(2000);
        assertEquals(List.of(2L), pair.values(channel));
        assertEquals(ConnectionState.CLOSED, pair.toClient.state());
    }

    @Test
    void aClientThatHasMovedBelievesAResetOnlyAfterSilence() {
        ServerIdentity identity = ServerIdentity.generate();
        Pair pair = new Pair(
                1, PATH, builder -> builder.identity(identity).idleTimeout(Duration.ofMinutes(1)), host -> host);
        pair.clientHost.rebind();
        pair.toServer.send(Delivery.RELIABLE, Pair.numbered(1, 100));
        pair.run(1000);
        pair.serverHost.uplink(Link.down());
        pair.server.close(Duration.ZERO);
        pair.serverHost.uplink(Link.perfect());
        pair.bench.run(
                Endpoint.builder().transport(pair.serverHost).identity(identity).listen(7777));
        pair.toServer.send(Delivery.RELIABLE, Pair.numbered(2, 100));
        pair.run(1900);
        assertEquals(ConnectionState.CONNECTED, pair.toServer.state(), "a sibling server would give anyone this token");
        pair.run(800);
        assertEquals(1, pair.client.stats().disconnects(DisconnectReason.RESET));
    }

    @Test
    void aShortConnectTimeoutOutlastsALostHello() {
        Pair pair = new Pair(1, Link.perfect(), builder -> builder.connectTimeout(Bench.ms(60)), host -> host);
        pair.clientHost.uplink(Link.down());
        Connection second = pair.client.connect("server:7777");
        pair.run(1);
        pair.clientHost.uplink(Link.perfect());
        pair.run(100);
        assertEquals(ConnectionState.CONNECTED, second.state());
    }

    @Test
    void strangersDoNotPileUpBehindAStalledExecutor() {
        Bench bench = new Bench(1, Bench.Polling.EVENT);
        Endpoint server = Endpoint.builder().transport(bench.net.host("server")).listen(7777);
        server.start(task -> {});
        Endpoint client =
                bench.run(Endpoint.builder().transport(bench.net.host("client")).open());
        for (int i = 0; i < 20; i++) {
            Connection connection = client.connect("server:7777");
            bench.net.runUntil(() -> server.stats().pendingJoins() == 1, Duration.ofSeconds(1));
            connection.abort(0, "");
            bench.net.runFor(Bench.ms(100));
        }
        assertEquals(0, server.stats().bufferedBytes());
    }

    @Test
    void aPayloadKeptFromOneCallbackIsEmptyInTheNext() {
        Bench bench = new Bench(1, Bench.Polling.EVENT);
        List<ByteBuffer> kept = new ArrayList<>();
        List<Integer> leftInFirst = new ArrayList<>();
        bench.run(Endpoint.builder()
                .transport(bench.net.host("server"))
                .listener((connection, message) -> {
                    kept.add(message.payload());
                    leftInFirst.add(kept.get(0).remaining());
                })
                .listen(7777));
        Connection connection = bench.run(
                        Endpoint.builder().transport(bench.net.host("client")).open())
                .connect("server:7777");
        for (int i = 0; i < 3; i++) {
            connection.send(Delivery.RELIABLE, new byte[5]);
            bench.net.runFor(Bench.ms(100));
        }
        assertEquals(List.of(5, 0, 0), leftInFirst);
    }

    @Test
    void anErrorInOneLastCallbackDoesNotCostTheOthers() {
        Bench bench = new Bench(1, Bench.Polling.EVENT);
        List<Long> ended = new ArrayList<>();
        Endpoint client = bench.run(Endpoint.builder()
                .transport(bench.net.host("client"))
                .listener(new Listener() {
                    @Override
                    public void onMessage(Connection connection, Message message) {}

                    @Override
                    public void onDisconnected(Connection connection, Disconnect disconnect) {
                        ended.add(connection.id());
                        throw new AssertionError("on purpose");
                    }
                })
                .open());
        Endpoint server =
                bench.run(Endpoint.builder().transport(bench.net.host("server")).listen(7777));
        client.connect("server:7777");
        client.connect("server:7777");
        bench.net.runUntil(() -> server.connections().size() == 2, Duration.ofSeconds(1));
        bench.net.runFor(Bench.ms(100));
        assertEquals(
                "on purpose",
                assertThrows(AssertionError.class, () -> client.close(Duration.ZERO))
                        .getMessage());
        assertEquals(List.of(1L, 2L), ended);
    }
}
