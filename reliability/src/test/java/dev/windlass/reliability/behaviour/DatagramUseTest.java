package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.IN_ORDER;
import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Payloads.KIB;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.DropCause;
import dev.windlass.reliability.Endpoint;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How messages are put into datagrams. */
class DatagramUseTest {
    @AutoClose
    final SimWorld world = new SimWorld();

    @Test
    void smallMessagesOfAllModesShareOneDatagramAndNoTimerHoldsThemBack() {
        World.Pair pair = settled(world.connect());
        List<Datagram> sent = pair.client().tap.watch();
        for (int i = 0; i < 40; i++) {
            pair.out().send(Channel.of(i, Payloads.mode(i)), numbered(i, 16));
        }
        assertEquals(SimWorld.DELAY_MILLIS, world.time(() -> world.untilHeard(pair.server(), 40)));
        assertEquals(1, sent.size());
    }

    @OnBothNetworks
    void aThousandSmallMessagesFillTheirDatagrams(World network) {
        World.Pair pair = network.connect(network.client(Endpoint.Builder::manualFlush), network.server());
        List<Datagram> sent = pair.client().tap.watch();
        for (int i = 0; i < 1000; i++) {
            pair.out().send(Channel.of(0, UNRELIABLE).withExpiry(ofMinutes(1)), numbered(i, 20));
        }
        pair.client().endpoint.flush();
        network.untilHeard(pair.server(), 1000);
        assertBetween(
                17,
                22,
                List.copyOf(sent).stream()
                        .filter(datagram -> datagram.size() > 100)
                        .count(),
                "datagrams");
    }

    @OnBothNetworks
    void largeMessagesTravelInFragmentsInEveryMode(World network) {
        World.Pair pair = network.connect();
        List<Datagram> sent = pair.client().tap.watch();
        int number = 0;
        for (Delivery delivery : Delivery.values()) {
            for (int size : new int[] {pair.out().maxUnfragmentedSize() + 1, 5000, 64 * KIB}) {
                pair.out().send(Channel.of(9, delivery).withExpiry(ofMinutes(1)), numbered(number, size));
                network.untilHeard(pair.server(), number + 1);
                assertEquals(
                        ByteBuffer.wrap(numbered(number, size)),
                        pair.server().messages.get(number++).payload());
            }
        }
        assertBetween(1100, 1200, largest(sent), "the largest datagram");
    }

    @ParameterizedTest
    @EnumSource(Delivery.class)
    void aLostFragmentIsResentAloneOrTakesItsUnreliableMessageWithIt(Delivery delivery) {
        World.Pair pair = settled(world.connect());
        AtomicInteger count = new AtomicInteger();
        pair.client().tap.lose = datagram -> count.incrementAndGet() == 3;
        long before = pair.out().stats().bytesSent();
        pair.out().send(delivery, numbered(1, 20_000));
        world.run(8000);

        boolean reliable = delivery != UNRELIABLE && delivery != IN_ORDER;
        assertEquals(reliable ? List.of(1) : List.of(), pair.server().numbers());
        assertEquals(reliable ? 0 : 1, pair.in().stats().drops(DropCause.INCOMPLETE));
        assertBetween(20_000, 25_000, pair.out().stats().bytesSent() - before, "bytes sent");
    }

    @ParameterizedTest
    @EnumSource(Delivery.class)
    void theLargestUnfragmentedMessageTakesOneDatagram(Delivery delivery) {
        World.Pair pair = settled(world.connect());
        int size = pair.out().maxUnfragmentedSize();
        assertBetween(1100, 1200 - 22, size, "maxUnfragmentedSize");
        List<Datagram> sent = pair.client().tap.watch();
        pair.out().send(Channel.of(255, delivery), numbered(1, size));
        world.untilHeard(pair.server(), 1);
        assertEquals(1, sent.size());
    }

    @ParameterizedTest
    @CsvSource({"512, 1200, 512", "1200, 600, 600", "9000, 9000, 9000", "65507, 65507, 65507"})
    void aConnectionUsesTheSmallerDatagramSizeOfItsEnds(int clientSize, int serverSize, int expected) {
        Node client = world.client(builder -> builder.maxDatagramSize(clientSize));
        Node server = world.server(builder -> builder.maxDatagramSize(serverSize));
        List<Datagram> up = client.tap.watch();
        List<Datagram> down = server.tap.watch();
        server.whenMessage = server::echo;
        Connection out = client.dial(server, ConnectOptions.defaults().withPayload(new byte[4096]));
        out.send(RELIABLE, numbered(1, 300_000));
        world.untilHeard(client, 1);

        assertEquals(List.of(1), client.numbers());
        assertBetween(expected - 80, expected, largest(up), "the client's largest datagram");
        assertBetween(expected - 80, expected, largest(down), "the server's largest datagram");
        assertBetween(expected - 100, expected - 22, out.maxUnfragmentedSize(), "maxUnfragmentedSize");
    }

    @ParameterizedTest
    @EnumSource(Delivery.class)
    void steadyTrafficPaysOneByteForThePacketIdAnd36BytesInAll(Delivery delivery) {
        World.Pair pair = settled(world.connect());
        pair.server().whenMessage = (connection, message) -> {};
        pair.client().whenMessage = (connection, message) -> {};
        List<Datagram> up = pair.client().tap.watch();
        List<Datagram> down = pair.server().tap.watch();
        // Packet IDs wrap seven times. The server's message leaves just after the client's has
        // arrived, and the other way round, so that each carries an ack.
        int messages = 2000;
        for (int i = 0; i < messages; i++) {
            pair.out().send(delivery, new byte[100]);
            world.net.runFor(ofNanos(25_010_000));
            pair.in().send(delivery, new byte[100]);
            world.net.runFor(ofNanos(25_010_000));
        }
        for (List<Datagram> sent : List.of(up, down)) {
            assertEquals(
                    Set.of(1),
                    sent.stream().map(d -> d.header().packetIdBytes()).collect(Collectors.toSet()));
            assertBetween(messages, messages + messages / 100, sent.size(), "datagrams, acks included");
            assertBetween(123, 136, largest(sent), "the largest datagram");
        }
        assertEquals(0, pair.out().stats().resends() + pair.out().stats().repeats());
    }

    @Test
    void anEndThatOnlyAcksAlsoKeepsItsOneBytePacketId() {
        World.Pair pair = settled(world.connect());
        List<Datagram> acks = pair.server().tap.watch();
        world.net.every(ofMillis(50), () -> pair.out().send(RELIABLE, new byte[100]));
        world.run(120_000);
        assertTrue(acks.size() > 512, "too few packets to wrap");
        assertEquals(
                Set.of(1), acks.stream().map(d -> d.header().packetIdBytes()).collect(Collectors.toSet()));
    }

    private World.Pair settled(World.Pair pair) {
        world.run(300);
        return pair;
    }

    private static int largest(List<Datagram> datagrams) {
        return List.copyOf(datagrams).stream().mapToInt(Datagram::size).max().orElseThrow();
    }
}
