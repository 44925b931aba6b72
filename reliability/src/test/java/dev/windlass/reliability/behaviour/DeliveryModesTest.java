package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.IN_ORDER;
import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.time.Duration.ofMinutes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.DropCause;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Positions A, B and C are sent, and A and B are dropped. */
class DeliveryModesTest {
    // No two of A, B and C fit in one datagram, so a datagram's size tells which one it holds.
    private static final int A = 0;
    private static final int B = 1;
    private static final int C = 2;
    private static final int OTHER = 3;
    private static final int[] SIZES = {900, 1000, 400, 400};

    @OnBothNetworks
    void unreliableDeliversCAndNeverResends(World world) {
        deliversOnlyC(world, UNRELIABLE);
    }

    @OnBothNetworks
    void inOrderDeliversCAndNeverResends(World world) {
        deliversOnlyC(world, IN_ORDER);
    }

    @OnBothNetworks
    void reliableDeliversCWhileAAndBAreMissingAndThenBoth(World world) {
        World.Pair pair = world.connect();
        loseAAndB(world, pair, RELIABLE);
        world.untilHeard(pair.server(), 1);
        assertEquals(List.of(C), pair.server().numbers());

        pair.client().tap.lose = datagram -> false;
        world.untilHeard(pair.server(), 3);
        assertEquals(List.of(A, B, C), pair.server().numbers().stream().sorted().toList());
    }

    @OnBothNetworks
    void reliableInOrderHoldsCBackOnItsOwnChannelOnly(World world) {
        World.Pair pair = world.connect();
        loseAAndB(world, pair, RELIABLE_IN_ORDER);
        // Once C is acknowledged, the server is known to hold it.
        world.until(() -> pair.out().queuedBytes(Channel.of(0, RELIABLE_IN_ORDER)) == SIZES[A] + SIZES[B]);
        pair.out().send(Channel.of(1, RELIABLE_IN_ORDER), position(OTHER));
        world.untilHeard(pair.server(), 1);
        assertEquals(List.of(OTHER), pair.server().numbers());

        pair.client().tap.lose = datagram -> false;
        world.untilHeard(pair.server(), 4);
        assertEquals(List.of(OTHER, A, B, C), pair.server().numbers());
    }

    @OnBothNetworks
    void inOrderDiscardsAnAThatTurnsUpAfterC(World world) {
        World.Pair pair = deliverALate(world, IN_ORDER);
        world.until(() -> pair.in().stats().drops(DropCause.STALE) == 1);
        pair.out().send(IN_ORDER, position(OTHER));
        world.untilHeard(pair.server(), 2);
        assertEquals(List.of(C, OTHER), pair.server().numbers());
    }

    @OnBothNetworks
    void unreliableDeliversAnAThatTurnsUpAfterC(World world) {
        World.Pair pair = deliverALate(world, UNRELIABLE);
        world.untilHeard(pair.server(), 2);
        assertEquals(List.of(C, A), pair.server().numbers());
    }

    @ParameterizedTest
    @CsvSource({"UNRELIABLE, C", "IN_ORDER, C", "RELIABLE, CAB|CBA", "RELIABLE_IN_ORDER, ABC"})
    void smallPositionsAFrameApartWaitOnlyWhenOrderedAndReliable(Delivery delivery, String expected) {
        try (SimWorld world = new SimWorld()) {
            World.Pair pair = world.connect();
            world.run(500);
            pair.client().tap.lose = datagram -> true;
            for (String position : List.of("A", "B")) {
                pair.out().send(delivery, utf8(position));
                world.run(16);
            }
            pair.client().tap.lose = datagram -> false;
            pair.out().send(delivery, utf8("C"));

            world.run(SimWorld.DELAY_MILLIS + 1);
            assertEquals(
                    delivery == RELIABLE_IN_ORDER ? List.of() : List.of("C"),
                    pair.server().texts());
            world.run(2000);
            String order = String.join("", pair.server().texts());
            assertTrue(order.matches(expected), order);
        }
    }

    @OnBothNetworks
    void anEmptyMessageArrivesInEveryMode(World world) {
        World.Pair pair = world.connect();
        for (Delivery delivery : Delivery.values()) {
            pair.out().send(delivery, new byte[0]);
        }
        world.untilHeard(pair.server(), Delivery.values().length);
        assertEquals(
                Collections.nCopies(Delivery.values().length, ""), pair.server().texts());
        assertEquals(
                EnumSet.allOf(Delivery.class),
                pair.server().messages.stream().map(m -> m.channel().delivery()).collect(Collectors.toSet()));
    }

    @OnBothNetworks
    void eachOf256ChannelsInEachModeIsAStreamOfItsOwn(World world) {
        World.Pair pair = world.connect();
        Map<Channel, List<Integer>> sent = new HashMap<>();
        int number = 0;
        for (int round = 0; round < 3; round++) {
            for (Delivery delivery : Delivery.values()) {
                for (int id = 0; id < 256; id++) {
                    Channel channel = Channel.of(id, delivery);
                    sent.computeIfAbsent(channel, unused -> new ArrayList<>()).add(number);
                    pair.out().send(channel.withExpiry(ofMinutes(1)), numbered(number++, 8));
                }
            }
            world.untilHeard(pair.server(), number);
        }
        Map<Channel, List<Integer>> heard = pair.server().messages.stream()
                .collect(Collectors.groupingBy(
                        Recorder.Received::channel,
                        Collectors.mapping(message -> Payloads.verify(message.payload()), Collectors.toList())));
        assertEquals(256 * Delivery.values().length, heard.size());
        assertEquals(sent, heard);
    }

    private static void deliversOnlyC(World world, Delivery delivery) {
        World.Pair pair = world.connect();
        loseAAndB(world, pair, delivery);
        world.untilHeard(pair.server(), 1);
        pair.client().tap.lose = datagram -> false;
        world.until(
                () -> pair.out().stats().packetsLost() >= 2, () -> pair.out().send(RELIABLE, new byte[0]));
        pair.out().send(RELIABLE, position(OTHER));
        world.until(() -> pair.server().numbers().contains(OTHER));
        assertEquals(
                List.of(C, OTHER),
                pair.server().numbers().stream().filter(n -> n >= 0).toList());
    }

    private static World.Pair deliverALate(World world, Delivery delivery) {
        World.Pair pair = world.connect();
        Datagram a = loseAAndB(world, pair, delivery);
        world.untilHeard(pair.server(), 1);
        pair.server().tap.inject(a.bytes(), pair.client().address());
        return pair;
    }

    /** Sends all three, goes on losing every copy of A and B, and returns the first datagram that held A. */
    private static Datagram loseAAndB(World world, World.Pair pair, Delivery delivery) {
        List<Datagram> lost = new CopyOnWriteArrayList<>();
        pair.client().tap.lose = datagram -> datagram.size() > SIZES[A] && lost.add(datagram);
        for (int position : new int[] {A, B}) {
            pair.out().send(delivery, position(position));
            world.until(() -> lost.stream().anyMatch(datagram -> datagram.size() > SIZES[position]));
        }
        pair.out().send(delivery, position(C));
        return lost.get(0);
    }

    private static byte[] position(int number) {
        return numbered(number, SIZES[number]);
    }
}
