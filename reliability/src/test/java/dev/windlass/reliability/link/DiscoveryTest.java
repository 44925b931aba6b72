package dev.windlass.reliability.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DiscoveredServer;
import dev.windlass.reliability.Endpoint;
import dev.windlass.testkit.Link;
import dev.windlass.testkit.SimHost;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
    private final Bench bench = new Bench(1, Bench.Polling.EVENT);

    @Test
    void aBroadcastFindsTheServersThatOptedInAndNoOthers() {
        Endpoint castle = serve("castle", Endpoint.builder().discoverable(() -> "Castle, 3 players"));
        serve("hidden", Endpoint.builder());
        serve("shifty", Endpoint.builder().discoverable(() -> "\u001b[2J" + "x".repeat(1000)));
        SimHost host = bench.net.host("player");
        host.uplink(Link.perfect().withLoss(0.3).withDuplication(0.5));
        Endpoint client = bench.run(Endpoint.builder().transport(host).open());

        List<DiscoveredServer> found = await(client.discover(7777, Duration.ofSeconds(2)));

        assertEquals(
                Set.of("Castle, 3 players", "\uFFFD[2J" + "x".repeat(252)),
                Set.copyOf(found.stream().map(DiscoveredServer::description).toList()));
        assertEquals(2, found.size());
        DiscoveredServer chosen = found.stream()
                .filter(server -> server.serverKey().equals(castle.serverKey()))
                .findAny()
                .orElseThrow();
        Connection connection =
                client.connect(chosen.address(), ConnectOptions.defaults().withServerKey(chosen.serverKey()));
        bench.net.runUntil(() -> connection.state() == ConnectionState.CONNECTED, Duration.ofSeconds(5));
    }

    @Test
    void noAnswerIsLargerThanItsRequest() {
        serve("castle", Endpoint.builder().discoverable(() -> "\u20ac".repeat(1000)));
        Endpoint client =
                bench.run(Endpoint.builder().transport(bench.net.host("player")).open());
        assertEquals(1, await(client.discover(7777, Duration.ofSeconds(1))).size());
        assertTrue(
                bench.net.host("castle").bytesSent() <= bench.net.host("castle").bytesReceived());
    }

    @Test
    void aDescriptionThatThrowsDoesNotStopTheServer() {
        Endpoint server = serve("castle", Endpoint.builder().discoverable(() -> {
            throw new IllegalStateException("on purpose");
        }));
        Endpoint client =
                bench.run(Endpoint.builder().transport(bench.net.host("player")).open());
        assertEquals(
                "",
                await(client.discover(server.localAddress(), Bench.ms(100)))
                        .get(0)
                        .description());
    }

    @Test
    void closingTheEndpointCompletesASearch() {
        Endpoint client =
                bench.run(Endpoint.builder().transport(bench.net.host("player")).open());
        CompletionStage<List<DiscoveredServer>> search = client.discover(7777, Duration.ofHours(1));
        client.close();
        assertEquals(List.of(), search.toCompletableFuture().getNow(null));
    }

    @Test
    void itWorksOnRealSockets() throws Exception {
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (Endpoint server = Endpoint.builder().discoverable(() -> "here").listen(loopback);
                Endpoint client = Endpoint.builder().open(loopback)) {
            CompletableFuture<List<DiscoveredServer>> search =
                    client.discover(server.localAddress(), Duration.ofHours(1)).toCompletableFuture();
            client.poll();
            server.poll(Duration.ofSeconds(30));
            client.poll(Duration.ofSeconds(30));
            client.close();
            assertEquals(server.localAddress(), search.get().get(0).address());
        }
    }

    private Endpoint serve(String name, Endpoint.Builder builder) {
        return bench.run(builder.transport(bench.net.host(name)).listen(7777));
    }

    private List<DiscoveredServer> await(CompletionStage<List<DiscoveredServer>> search) {
        CompletableFuture<List<DiscoveredServer>> future = search.toCompletableFuture();
        bench.net.runUntil(future::isDone, Duration.ofSeconds(10));
        return future.join();
    }
}
