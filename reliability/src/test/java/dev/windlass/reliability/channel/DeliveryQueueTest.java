package dev.windlass.reliability.channel;

import static dev.windlass.reliability.channel.Ends.RELIABLE;
import static dev.windlass.reliability.channel.Ends.UNRELIABLE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.DropCause;
import dev.windlass.reliability.wire.Limits;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeliveryQueueTest {
    private final Ends ends = Ends.admitted();

    @Test
    void behindASlowListenerANewerValueTakesTheOlderOnesPlace() {
        ends.inbox.queue().allowFallingBehind();
        ends.deliver(ends.latestPacket(1, 1), ends.packet(RELIABLE, 2), ends.latestPacket(2, 3));
        ends.deliver(ends.latestPacket(1, 4), ends.latestPacket(2, 5), ends.packet(RELIABLE, 6));
        assertEquals(List.of("1 SUPERSEDED", "3 SUPERSEDED"), ends.receipts());
        assertEquals(List.of(4, 2, 5, 6), ends.received());
        ends.deliver(ends.latestPacket(1, 7));
        assertEquals(List.of(7), ends.received());
        assertEquals(2, Ends.drops(ends.receiver, DropCause.SUPERSEDED));
    }

    @Test
    void behindASlowListenerOnlyTheOldestUnreliableMessagesAreDropped() {
        ends.inbox.queue().allowFallingBehind();
        int quarter = 65_536 - Limits.MESSAGE_COST_BYTES;
        for (int round = 0; round < 2; round++) {
            ends.send(RELIABLE, 9, 10);
            for (int name = 1; name <= 5; name++) {
                ends.send(UNRELIABLE, name, quarter);
            }
            ends.exchange();
            assertEquals(List.of(9, 2, 3, 4, 5), ends.received());
            assertEquals("1 UNCONFIRMED", ends.receipts().get(0));
        }
        ends.receiver.memory().add(Ends.MEMORY_BYTES);
        ends.deliver(ends.packet(UNRELIABLE, 6), ends.packet(UNRELIABLE, 7));
        assertEquals(List.of(7), ends.received(), "the newest is kept even when memory is short");
        assertEquals(3, Ends.drops(ends.receiver, DropCause.RECEIVE_OVERFLOW));
    }

    @Test
    void refusedMessagesAreNeverReportedAsDelivered() {
        ends.send(RELIABLE, 1, 10);
        ends.exchange();
        ends.inbox.queue().refuse();
        ends.send(RELIABLE, 2, 10);
        ends.exchange();
        assertTrue(ends.inbox.queue().isEmpty());
        assertEquals(List.of("1 UNCONFIRMED", "2 UNCONFIRMED"), ends.receipts());
        ends.assertAllFreed(1, 1);
    }
}
