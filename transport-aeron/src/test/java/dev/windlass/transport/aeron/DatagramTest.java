package dev.windlass.transport.aeron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import dev.windlass.core.spi.TransportProvider;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatagramTest {
    private final Rig rig = new Rig();

    @AfterEach
    void closeAll() {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFullWindowBlocksAndLosesNothing(boolean ipc) throws Exception {
        Transport server = rig.listen(Rig.aeron(ipc).termLength(64 << 10));
        Transport client = rig.dial(Rig.aeron(ipc).termLength(64 << 10));
        SocketAddress to = Rig.resolve(client, server.localAddress());
        Rig.echo(client, to, server, 1);

        // Enough rounds, and uneven sizes, to pad and reuse all three terms.
        int sent = 0;
        int received = 0;
        for (int round = 0; round < 20; round++) {
            SendResult result;
            while ((result = Rig.offer(client, to, sent, size(sent))) == SendResult.SENT) {
                assertTrue(++sent - received < 1000, "an unread 64 KiB term never filled");
            }
            assertEquals(SendResult.BLOCKED, result);
            int next = sent;
            for (; received < sent; received++) {
                Rig.Datagram datagram = Rig.receive(server);
                assertEquals(received, datagram.number());
                assertEquals(size(received), datagram.size());
            }
            Rig.until("there is room again", () -> Rig.offer(client, to, next, size(next)) == SendResult.SENT);
            sent++;
        }
    }

    private static int size(int number) {
        return 4 + number * 131 % 1197;
    }

    @Test
    void aPacketLostOnTheWireIsNotResentAndHoldsUpNoOther() throws Exception {
        Transport server = rig.listen(Rig.aeron(false));
        Transport client = rig.dial(Rig.aeron(false));
        Relay relay = rig.own(new Relay(server.localAddress(), Duration.ZERO));
        SocketAddress to = Rig.resolve(client, relay.address());
        SocketAddress back = Rig.echo(client, to, server, 1);

        AtomicInteger lost = new AtomicInteger();
        relay.lose(packet -> packet.limit() > 1200 && packet.getInt(32) == 13 && lost.incrementAndGet() > 0);
        for (int number = 12; number <= 14; number++) {
            Rig.send(client, to, number);
            Rig.send(server, back, number);
        }
        for (Transport end : List.of(server, client)) {
            assertEquals(12, Rig.receive(end).number());
            assertEquals(14, Rig.receive(end).number());
        }
        Rig.echo(client, to, server, 15);
        assertEquals(2, lost.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEmptyDatagramArrivesAndAnOversizedOneFails(boolean ipc) throws Exception {
        Transport server = rig.listen(Rig.aeron(ipc));
        Transport client = rig.dial(Rig.aeron(ipc));
        SocketAddress to = Rig.resolve(client, server.localAddress());
        Rig.echo(client, to, server, 1);

        assertEquals(SendResult.FAILED, Rig.offer(client, to, 2, 1201));
        assertEquals(SendResult.SENT, client.send(ByteBuffer.allocate(0), to));
        assertEquals(0, Rig.receive(server).size());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLastDatagramBeforeClosingArrives(boolean ipc) throws Exception {
        Transport server = rig.listen(Rig.aeron(ipc));
        // Settings of its own give it a driver of its own, which ends with it.
        Transport leaving = rig.dial(Rig.aeron(ipc).maxSessions(77));
        Transport staying = rig.dial(Rig.aeron(ipc));
        SocketAddress to = Rig.resolve(leaving, server.localAddress());
        SocketAddress back = Rig.echo(staying, to, server, 1);

        Rig.send(leaving, to, 2);
        leaving.close();
        assertEquals(2, Rig.receive(server).number());

        Rig.send(server, back, 3);
        Thread closer = new Thread(server::close);
        closer.start();
        assertEquals(3, Rig.receive(staying).number());
        closer.join();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServerDialsItselfAndAnotherByName(boolean ipc) throws Exception {
        Transport first = rig.listen(Rig.aeron(ipc));
        Transport second = rig.listen(Rig.aeron(ipc));
        for (Transport server : List.of(first, second)) {
            int port = ((InetSocketAddress) server.localAddress()).getPort();
            SocketAddress to = Rig.resolve(first, InetSocketAddress.createUnresolved("localhost", port));
            assertNotEquals(to, Rig.echo(first, to, server, port));
        }
    }

    @Test
    void aClientWithShorterTermsIsServed() throws Exception {
        Transport server = rig.listen(Rig.aeron(false).termLength(1 << 20));
        Transport client = rig.dial(Rig.aeron(false).termLength(64 << 10));
        Rig.echo(client, Rig.resolve(client, server.localAddress()), server, 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLargestDatagramArrivesWhole(boolean ipc) throws Exception {
        int size = 32_736;
        TransportProvider provider = Rig.aeron(ipc).build();
        Transport server =
                rig.own(provider.open(TransportOptions.listen(Rig.ANY_PORT).withMaxDatagramSize(size)));
        Transport client =
                rig.own(provider.open(TransportOptions.dial(Rig.ANY_PORT).withMaxDatagramSize(size)));
        SocketAddress to = Rig.resolve(client, server.localAddress());
        byte[] bytes = new byte[size];
        for (int seed = 0; seed < 20; seed++) {
            new Random(seed).nextBytes(bytes);
            Rig.until("it is sent", () -> client.send(ByteBuffer.wrap(bytes), to) == SendResult.SENT);
            ByteBuffer into = ByteBuffer.allocate(size);
            Rig.until("it arrives", () -> server.receive(into) != null);
            assertEquals(ByteBuffer.wrap(bytes), into.flip());
        }
    }
}
