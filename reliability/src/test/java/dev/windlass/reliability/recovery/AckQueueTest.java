package dev.windlass.reliability.recovery;

import static dev.windlass.reliability.support.Nanos.MILLISECOND;
import static dev.windlass.reliability.support.Nanos.NEVER;
import static dev.windlass.reliability.support.Nanos.SECOND;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.wire.AckFrame;
import org.junit.jupiter.api.Test;

class AckQueueTest {
    private static final long NOW = 10 * SECOND;

    private final Cadence cadence = new Cadence();
    private final AckQueue acks = new AckQueue(cadence, 1200);

    @Test
    void onlyAPacketThatAsksMakesAnAckDueAndLaterOnesDoNotPutItOff() {
        assertFalse(acks.canAck());
        acks.onPacket(7, 50, false, 0, NOW);
        assertTrue(acks.canAck());
        assertFalse(acks.isWorthSending());
        assertEquals(NEVER, acks.dueNanos());
        acks.onPacket(8, 50, true, 0, NOW);
        acks.onPacket(9, 50, true, 0, NOW + MILLISECOND);
        assertEquals(NOW + 10 * MILLISECOND, acks.dueNanos());
        send(0, false);
        assertEquals(NEVER, acks.dueNanos());
    }

    @Test
    void aGapOrMoreThanADatagramIsAcknowledgedPromptly() {
        acks.onPacket(0, 1200, true, 0, NOW);
        assertEquals(NOW + 10 * MILLISECOND, acks.dueNanos());
        acks.onPacket(1, 1, true, 0, NOW);
        assertEquals(NOW, acks.dueNanos());
        send(0, false);
        acks.onPacket(3, 1, true, 1, NOW);
        assertEquals(NOW + MILLISECOND, acks.dueNanos());
    }

    @Test
    void noMoreThan32PacketsWaitForAnAck() {
        for (int id = 0; id < 32; id++) {
            assertTrue(acks.dueNanos() > NOW);
            acks.onPacket(id, 1, true, 0, NOW);
        }
        assertEquals(NOW, acks.dueNanos());
    }

    @Test
    void anAckWaitsForTheProgramsNextTickUnlessThereIsAGapAndTheTickIsFar() {
        for (int ticks = 60; ticks >= 0; ticks--) {
            cadence.onSend(NOW - ticks * 32L * MILLISECOND);
            cadence.onSend(NOW - ticks * 32L * MILLISECOND + MILLISECOND);
        }
        assertEquals(32e6, (double) cadence.intervalNanos(), 100);
        acks.onPacket(0, 1, true, 0, NOW);
        assertEquals(NOW + 42e6, (double) acks.dueNanos(), 100);
        acks.onPacket(2, 1, true, 0, NOW + 20 * MILLISECOND);
        assertEquals(NOW + 42e6, (double) acks.dueNanos(), 100);
        send(0, false);
        acks.onPacket(4, 1, true, 1, NOW + 15 * MILLISECOND);
        assertEquals(NOW + 15 * MILLISECOND, acks.dueNanos());
    }

    @Test
    void anAckIsRepeatedUntilOneThatToldEverythingHasArrived() {
        acks.onPacket(0, 1, true, 0, NOW);
        SentPacket stale = send(0, false);
        acks.onPacket(1, 1, true, 1, NOW);
        SentPacket current = send(1, false);
        SentPacket withoutAck = new SentPacket();
        withoutAck.reset(2);
        acks.onAcked(stale);
        acks.onAcked(withoutAck);
        assertTrue(acks.isWorthSending());
        acks.onAcked(current);
        assertFalse(acks.isWorthSending());
        assertEquals(1, frame(NOW).low(0));
        send(3, false);
        assertFalse(acks.isWorthSending());
        send(4, true);
        assertTrue(acks.isWorthSending(), "returned credit must get through");
    }

    @Test
    void anAckThatCannotTellEverythingIsFollowedAtOnce() {
        for (int i = 0; i <= AckFrame.MAX_RANGES; i++) {
            acks.onPacket(2L * i, 1, true, 0, NOW);
        }
        acks.onAcked(send(0, false));
        assertEquals(NOW, acks.dueNanos());
        assertTrue(acks.isWorthSending());
    }

    @Test
    void theDelayIsThatOfTheLargestPacket() {
        acks.onPacket(5, 1, true, 0, NOW);
        acks.onPacket(3, 1, true, 0, NOW + 300);
        assertEquals(1000, frame(NOW + 1000).delayNanos());
    }

    private AckFrame frame(long nowNanos) {
        AckFrame frame = new AckFrame();
        acks.fill(frame, nowNanos, 0, 0);
        return frame;
    }

    private SentPacket send(long id, boolean returnsCredit) {
        SentPacket packet = new SentPacket();
        packet.reset(id);
        frame(NOW);
        acks.onSent(packet, returnsCredit, NOW);
        return packet;
    }
}
