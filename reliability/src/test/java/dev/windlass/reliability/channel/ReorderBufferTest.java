package dev.windlass.reliability.channel;

import static dev.windlass.reliability.channel.Ends.ORDERED;
import static dev.windlass.reliability.channel.Ends.RELIABLE;
import static dev.windlass.reliability.channel.Ends.UNRELIABLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.windlass.reliability.DropCause;
import dev.windlass.reliability.wire.Limits;
import dev.windlass.reliability.wire.ProtocolViolation;
import dev.windlass.reliability.wire.StreamId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReorderBufferTest {
    private static final int STREAM = StreamId.of(ORDERED);

    private final Ends ends = Ends.admitted();

    @Test
    void anOrderedStreamWaitsForTheGapAndDropsCopies() {
        var one = ends.packet(ORDERED, 1);
        var two = ends.packet(ORDERED, 2);
        var three = ends.packet(ORDERED, 3);
        ends.deliver(three, two, three);
        assertEquals(List.of(), ends.received());
        ends.deliver(one, one, two, three);
        assertEquals(List.of(1, 2, 3), ends.received());
        ends.ack(three, one, two);
        assertEquals(List.of("1 DELIVERED", "2 DELIVERED", "3 DELIVERED"), ends.receipts());
        assertEquals(3, ends.receiver.counters().get(Counters.MESSAGES_RECEIVED));
        ends.assertAllFreed(1, 1);
    }

    @Test
    void anUnorderedStreamDeliversAtOnceAndOnlyOnce() {
        var one = ends.packet(RELIABLE, 1);
        var two = ends.packet(RELIABLE, 2);
        ends.deliver(two, two);
        assertEquals(List.of(2), ends.received());
        ends.deliver(one, two, one);
        assertEquals(List.of(1), ends.received());
    }

    @Test
    void anOlderValueNeverFollowsANewerOneInAnyOrderOfArrival() {
        Random random = new Random(1);
        for (int round = 0; round < 40; round++) {
            Ends fresh = Ends.admitted();
            List<Ends.Packet> packets = new ArrayList<>();
            for (int name = 0; name < 8; name++) {
                packets.add(fresh.latestPacket(name % 2, name));
            }
            List<Ends.Packet> arrivals = new ArrayList<>(packets);
            Collections.shuffle(arrivals, random);
            int[] newest = {-1, -1};
            for (Ends.Packet packet : arrivals) {
                int name = packets.indexOf(packet);
                fresh.deliver(packet);
                fresh.ack(packet);
                boolean newer = name > newest[name % 2];
                assertEquals(newer ? List.of(name) : List.of(), fresh.received());
                assertEquals(List.of(name + (newer ? " DELIVERED" : " SUPERSEDED")), fresh.receipts());
                newest[name % 2] = Math.max(newest[name % 2], name);
            }
            fresh.assertAllFreed(1, 1);
        }
    }

    @Test
    void aFloorSkipsWhatIsBelowItAndNothingElse() {
        for (long gap : new long[] {2, 1000}) {
            Ends fresh = Ends.admitted();
            long floor = Ends.FIRST + gap;
            fresh.forge(STREAM, Ends.FIRST, 100, 0, 50);
            fresh.forge(STREAM, Ends.FIRST + 1, 1, 0, 1);
            fresh.forge(STREAM, floor, 100, 0, 50);
            fresh.forge(STREAM, floor + 1, 1, 0, 1);
            fresh.forgeFloor(ORDERED, floor);
            fresh.forgeFloor(ORDERED, Ends.FIRST);
            fresh.forge(STREAM, Ends.FIRST, 1, 0, 1);
            assertEquals(1, fresh.received().size(), "what had arrived below the floor");
            assertEquals(1, Ends.drops(fresh.receiver, DropCause.INCOMPLETE));
            fresh.forge(STREAM, floor, 100, 50, 50);
            assertEquals(2, fresh.received().size());
            fresh.assertAllFreed(0, 1);
        }
    }

    @Test
    void numbersAndFloorsMayRunAheadByTheSpanAndNoMore() {
        long edge = Ends.FIRST + Limits.STREAM_SPAN;
        assertThrows(ProtocolViolation.class, () -> ends.forge(STREAM, edge, 1, 0, 1));
        assertThrows(ProtocolViolation.class, () -> ends.forgeFloor(ORDERED, edge + 1));
        ends.forge(STREAM, edge - 1, 1, 0, 1);
        ends.forgeFloor(ORDERED, edge);
        assertEquals(1, ends.received().size());
    }

    @Test
    void theEndOfAConnectionFreesWhatWaitsAndDeliversNoneOfIt() {
        ends.packet(ORDERED, 1);
        ends.deliver(ends.packet(ORDERED, 2));
        ends.send(ORDERED, 3, 1000);
        ends.deliver(ends.packAll().get(1));
        ends.send(UNRELIABLE, 4, 1000);
        ends.deliver(ends.pack());
        ends.inbox.discardIncomplete();
        assertEquals(List.of(), ends.received());
        assertEquals(List.of("2 UNCONFIRMED", "4 UNCONFIRMED"), ends.receipts());
        ends.send(ORDERED, 5, 10);
        ends.outbox.discardAll();
        assertEquals(Set.of("1 UNCONFIRMED", "3 UNCONFIRMED", "5 UNCONFIRMED"), Set.copyOf(ends.receipts()));
        ends.assertAllFreed(2, 1);
    }
}
