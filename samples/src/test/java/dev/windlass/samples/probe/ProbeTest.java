package dev.windlass.samples.probe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import dev.windlass.reliability.ServerIdentity;
import dev.windlass.samples.Outcome;
import dev.windlass.samples.cli.Addresses;
import dev.windlass.samples.cli.TransportOption;
import dev.windlass.testkit.Impaired;
import dev.windlass.testkit.Link;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProbeTest {
    private Endpoint server;

    @AfterEach
    void closeServer() {
        if (server != null) {
            server.close(Duration.ZERO);
        }
    }

    @Test
    void measuresALossyPathAndGetsEveryReliableEcho() {
        Link link = Link.perfect().withDelay(Duration.ofMillis(10)).withLoss(0.2);
        SocketAddress address = serve(
                Endpoint.builder().transport(Impaired.wrap(new TransportOption().provider(), link, 7)),
                new Echo(line -> {}));
        JsonObject json = probe(address, "--duration=400ms --interval=2ms --bulk=100KB")
                .expect(0)
                .json();

        assertEquals(server.serverKey().toString(), json.get("serverKey").getAsString());
        // A busy machine fits fewer pings into the time.
        int sent = json.getAsJsonObject("pings").get("sent").getAsInt();
        int answered = json.getAsJsonObject("pings").get("delivered").getAsInt();
        assertTrue(sent <= 200 && (answered < sent || sent < 100), json::toString);
        assertEquals(sent, json.getAsJsonObject("reliable").get("delivered").getAsInt());
        assertEquals(100_000, json.getAsJsonObject("bulk").get("echoedBytes").getAsInt());
        assertEquals(1 - (double) answered / sent, json.get("loss").getAsDouble(), 1e-6);
        assertTrue(json.getAsJsonObject("reliable").get("minMs").getAsDouble() >= 10);
        assertTrue(json.get("goodputBitsPerSecond").getAsDouble() < 100_000 * 8 / 0.010);
        assertEquals("CLOSED", reason(json));
    }

    @Test
    void catchesAServerThatEchoesTwice() {
        SocketAddress address = serve(Endpoint.builder(), (connection, message) -> {
            connection.send(message.channel(), message.payload());
            connection.send(message.channel(), message.payload());
        });
        probe(address, "--duration=20ms --interval=2ms --bulk=0").expect(1, "reliable echoes:", "arrived twice");
    }

    @Test
    void noticesAServerThatDoesNotEcho() {
        SocketAddress address = serve(Endpoint.builder(), (connection, message) -> {});
        JsonObject json = probe(address, "--duration=1ms --timeout=1s")
                .expect(1, "echoed nothing")
                .json();
        assertEquals(1, json.get("loss").getAsDouble());
        assertTrue(json.get("goodputBitsPerSecond").isJsonNull());
    }

    @Test
    void aGreetingIsNoBrokenEchoWhenOnlyConnecting() {
        SocketAddress address = serve(Endpoint.builder().maxMessageSize(1), new Listener() {
            @Override
            public void onConnected(Connection connection) {
                connection.send(Delivery.RELIABLE_IN_ORDER, new byte[8]);
            }

            @Override
            public void onMessage(Connection connection, Message message) {}
        });

        probe(address, "--duration=0 --bulk=0").expect(0);
    }

    @Test
    void aMessageOverTheServersLimitNamesTheOptionAndCountsAsNoLoss() {
        SocketAddress address = serve(Endpoint.builder().maxMessageSize(200), new Echo(line -> {}));

        JsonObject json =
                probe(address, "--size=201").expect(1, "200 bytes", "--size").json();
        assertTrue(json.get("loss").isJsonNull());
        probe(address, "--size=200").expect(1, "200 bytes", "--bulk 0");
        probe(address, "--size=200 --duration=1ms --bulk=200").expect(0);
    }

    @Test
    void givingUpEndsTheWaitForEchoesHoweverLongTheTimeout() {
        AtomicBoolean heard = new AtomicBoolean();
        SocketAddress address = serve(Endpoint.builder(), (connection, message) -> heard.set(true));
        Duration hour = Duration.ofHours(1);
        Probe probe = new Probe(new Plan(hour, Duration.ofMillis(1), 4, 0, hour), line -> {}, heard::get, heard::get);

        try (Endpoint client =
                Endpoint.builder().listener(probe).open(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            Findings findings = probe.run(client, client.connect(address));

            assertTrue(findings.interrupted());
            assertEquals(0, findings.sequence().delivered());
        }
    }

    @Test
    void reportsWhyTheServerHungUp() {
        SocketAddress address = serve(Endpoint.builder(), (connection, message) -> connection.close(7, "go away"));
        JsonObject json = probe(address, "--bulk=0").expect(1, "go away").json();
        assertEquals(7, json.getAsJsonObject("disconnect").get("code").getAsInt());
        assertFalse(json.get("ok").getAsBoolean());
    }

    @Test
    void aServerWithAnotherKeyIsReachableButRefused() {
        SocketAddress address = serve(Endpoint.builder(), new Echo(line -> {}));
        JsonObject json = probe(
                        address, "--server-key=" + ServerIdentity.generate().serverKey())
                .expect(1)
                .json();
        assertEquals("KEY_MISMATCH", reason(json));
        assertTrue(json.get("reachable").getAsBoolean());
        assertFalse(json.get("connected").getAsBoolean());
    }

    @Test
    void aSilentPortIsUnreachableAndHasNoFigures() throws IOException {
        try (DatagramSocket silent = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            JsonObject json = probe(silent.getLocalSocketAddress(), "--timeout=100ms")
                    .expect(1)
                    .json();
            assertEquals("CONNECT_FAILED", reason(json));
            assertFalse(json.get("reachable").getAsBoolean());
            assertTrue(json.get("loss").isJsonNull() && json.get("rttMs").isJsonNull());
        }
    }

    private SocketAddress serve(Endpoint.Builder builder, Listener listener) {
        server = builder.listener(listener).listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.start();
        return server.localAddress();
    }

    private static Outcome probe(SocketAddress address, String options) {
        return Outcome.of(("probe --json " + Addresses.describe(address) + " " + options).split(" ", -1));
    }

    private static String reason(JsonObject json) {
        return json.getAsJsonObject("disconnect").get("reason").getAsString();
    }
}
