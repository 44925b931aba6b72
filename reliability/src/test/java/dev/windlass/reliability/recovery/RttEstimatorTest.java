package dev.windlass.reliability.recovery;

import static dev.windlass.reliability.support.Nanos.MILLISECOND;
import static dev.windlass.reliability.support.Nanos.SECOND;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class RttEstimatorTest {
    private final RttEstimator rtt = new RttEstimator(SECOND);

    @Test
    void theFirstSampleReplacesTheGuessAndLaterOnesAreSmoothed() {
        assertEquals(500 * MILLISECOND, rtt.smoothedNanos());
        assertEquals(125 * MILLISECOND, rtt.deviationNanos());
        rtt.onSample(80 * MILLISECOND);
        rtt.onSample(120 * MILLISECOND);
        assertEquals(85 * MILLISECOND, rtt.smoothedNanos());
        assertEquals(25 * MILLISECOND, rtt.deviationNanos());
        assertEquals(200 * MILLISECOND, rtt.timeoutNanos());
    }

    @Test
    void aClaimedAckDelayCountsUpToALimitAndFades() {
        rtt.onSample(0);
        rtt.onAckDelay(SECOND);
        assertEquals(72 * MILLISECOND, rtt.timeoutNanos());
        rtt.onAckDelay(0);
        assertTrue(rtt.timeoutNanos() > 65 * MILLISECOND);
        for (int i = 0; i < 100; i++) {
            rtt.onAckDelay(0);
        }
        assertEquals(12 * MILLISECOND, rtt.timeoutNanos());
    }
}
