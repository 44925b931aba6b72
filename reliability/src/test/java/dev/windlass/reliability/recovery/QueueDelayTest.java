package dev.windlass.reliability.recovery;

import static dev.windlass.reliability.support.Nanos.MILLISECOND;
import static dev.windlass.reliability.support.Nanos.SECOND;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class QueueDelayTest {
    private static final long OFFSET = -7 * SECOND;

    private final QueueDelay queue = new QueueDelay();

    @Test
    void aStandingQueueShowsWhateverTheClocksOffset() {
        assertEquals(0, queue.recentNanos(1, 0));
        assertEquals(0, round(0));
        assertEquals(30 * MILLISECOND, round(30));
        assertEquals(30e6, (double) queue.recentNanos(4, 0), 2e6);
        assertEquals(14 * MILLISECOND, queue.recentNanos(4, 16 * MILLISECOND));
    }

    @Test
    void aLoneSlowPacketIsNoQueue() {
        round(0);
        queue.onSample(OFFSET + 50 * MILLISECOND);
        assertTrue(queue.recentNanos(1, 0) > 40 * MILLISECOND);
        assertEquals(0, queue.recentNanos(2, 0));
        assertEquals(0, round(0));
    }

    @Test
    void aLongerRouteStopsLookingLikeAQueueAfterTwoEpochs() {
        round(0);
        queue.endEpoch();
        assertEquals(30 * MILLISECOND, round(30));
        queue.endEpoch();
        assertEquals(0, round(30));
    }

    private long round(int delayMillis) {
        for (int i = 0; i < 5; i++) {
            queue.onSample(OFFSET + delayMillis * MILLISECOND);
        }
        return queue.endRound();
    }
}
