package dev.windlass.testkit;

import static dev.windlass.testkit.Probe.MS;
import static dev.windlass.testkit.Probe.drain;
import static dev.windlass.testkit.Probe.ids;
import static dev.windlass.testkit.Probe.ms;
import static dev.windlass.testkit.Probe.open;
import static dev.windlass.testkit.Probe.record;
import static dev.windlass.testkit.Probe.send;
import static dev.windlass.testkit.Probe.times;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import dev.windlass.core.spi.VirtualTransport;
import dev.windlass.testkit.Probe.Arrival;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimHostTest {
    private final SimNetwork net = SimNetwork.create(1);
    private final SimHost server = net.host("server");
    private final SimHost player = net.host("player");
    private VirtualTransport listener;
    private VirtualTransport client;

    @BeforeEach
    void openBoth() throws IOException {
        listener = open(server, 7777);
        client = open(player, 0);
    }

    private static SocketAddress resolve(Transport transport, String name) {
        return transport
                .resolve(InetSocketAddress.createUnresolved(name, 7777))
                .toCompletableFuture()
                .getNow(List.of())
                .get(0);
    }

    @Test
    void aNameAlwaysGivesTheSameHost() {
        assertSame(server, net.host("Server"));
        for (String name : List.of(" ", "localhost", "10.0.0.1", "server:7777")) {
            assertThrows(IllegalArgumentException.class, () -> net.host(name));
        }
    }

    @Test
    void aDatagramPassesTheUplinkThenTheDownlinkAndIsCounted() {
        player.uplink(Link.perfect().withDelay(ms(10))).downlink(Link.down());
        server.downlink(Link.perfect().withDelay(ms(3)).withDuplication(1)).uplink(Link.down());
        List<Arrival> arrivals = record(listener);
        send(client, listener.localAddress(), 1, 100);
        net.runFor(ms(20));
        assertEquals(List.of(13 * MS, 13 * MS), times(arrivals));
        assertEquals(client.localAddress(), arrivals.get(0).from());
        assertEquals(
                List.of(1L, 100L, 2L, 200L),
                List.of(player.packetsSent(), player.bytesSent(), server.packetsReceived(), server.bytesReceived()));
    }

    @Test
    void namesLiteralsAndLoopbackResolveAtOnce() {
        InetSocketAddress bound = (InetSocketAddress) listener.localAddress();
        assertEquals("server", bound.getHostString());
        assertEquals(bound, resolve(client, "server"));
        assertEquals(bound, resolve(client, bound.getAddress().getHostAddress()));
        for (String self : List.of("localhost", "127.0.0.1", "::1", "[::1]")) {
            assertEquals(bound, resolve(listener, self));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nobody", "10.0.0.256", "no:such"})
    void anUnknownHostIsNamed(String name) {
        Throwable cause = assertThrows(CompletionException.class, () -> resolve(client, name))
                .getCause();
        assertInstanceOf(UnknownHostException.class, cause);
        assertTrue(cause.getMessage().contains(name), cause.getMessage());
    }

    @Test
    void anotherHostsAddressCannotBeBound() {
        assertThrows(IOException.class, () -> player.open(TransportOptions.listen(listener.localAddress())));
    }

    @Test
    void aDatagramInFlightGoesToWhoeverHoldsThePortOnArrival() throws IOException {
        player.uplink(Link.perfect().withDelay(ms(10)));
        send(client, listener.localAddress(), 1, 4);
        listener.close();
        VirtualTransport successor = open(server, 7777);
        listener.close();
        net.runFor(ms(10));
        assertEquals(List.of(1), ids(drain(successor)));
    }

    @Test
    void afterARebindOnlyTheNewAddressWorks() {
        SocketAddress old = client.localAddress();
        player.downlink(Link.perfect().withDelay(ms(10)));
        send(listener, old, 1, 4);
        player.rebind();
        send(listener, old, 2, 4);
        send(client, listener.localAddress(), 3, 4);
        SocketAddress fresh = drain(listener).get(0).from();
        send(listener, fresh, 4, 4);
        net.runFor(ms(20));
        assertNotEquals(old, fresh);
        assertEquals(old, client.localAddress());
        assertEquals(List.of(4), ids(drain(client)));
    }

    @Test
    void aBroadcastReachesThatPortOnEveryHost() throws IOException {
        VirtualTransport sameHost = open(player, 7777);
        VirtualTransport otherPort = open(server, 7778);
        send(client, resolve(client, "255.255.255.255"), 5, 4);
        assertEquals(List.of(5), ids(drain(listener)));
        assertEquals(List.of(5), ids(drain(sameHost)));
        assertEquals(List.of(), drain(otherPort));
        assertEquals(0, net.pool.heldBytes());
    }

    @Test
    void anUnreadSocketKeepsAboutFourMebibytesAndRecovers() {
        for (int id = 0; id < 200; id++) {
            send(client, listener.localAddress(), id, 32 * 1024);
        }
        assertEquals(IntStream.range(0, 127).boxed().toList(), ids(drain(listener)));
        send(client, listener.localAddress(), 200, 32 * 1024);
        assertEquals(List.of(200), ids(drain(listener)));
    }

    @Test
    void whatUdpCannotSendFails() {
        assertEquals(SendResult.FAILED, send(client, listener.localAddress(), 1, 65_508));
        assertEquals(SendResult.FAILED, send(client, InetSocketAddress.createUnresolved("server", 7777), 1, 4));
    }
}
