package dev.windlass.reliability.recovery;

import static dev.windlass.reliability.support.Nanos.MILLISECOND;
import static dev.windlass.reliability.support.Nanos.SECOND;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.junit.jupiter.api.Test;

class LossMeterTest {
    private final LossMeter meter = new LossMeter();
    private long id;
    private long now = SECOND;

    @Test
    void scatteredLossIsMeasuredAndNotTakenForBursts() {
        assertEquals(0, meter.rate());
        Random random = new Random(4);
        for (int i = 0; i < 3000; i++) {
            settle(random.nextInt(5) == 0);
        }
        assertEquals(0.2, meter.rate(), 0.03);
        assertEquals(meter.rate(), meter.rateAfterLoss());
    }

    @Test
    void burstsShowInTheRateAfterALoss() {
        run(30, 40, 4);
        assertEquals(0.1, meter.rate(), 0.005);
        assertEquals(0.75, meter.rateAfterLoss(), 0.01);
    }

    @Test
    void aChangeShowsWithinTwoSecondsInEitherDirection() {
        run(12, 100, 1);
        run(2, 5, 1);
        assertEquals(0.2, meter.rate(), 0.03);
        run(12, 5, 1);
        run(2, 5, 0);
        assertEquals(0, meter.rate(), 0.03);
    }

    @Test
    void aSmallChangeIsAveragedOverTenSeconds() {
        run(12, 20, 1);
        run(5, 25, 1);
        assertEquals(0.045, meter.rate(), 0.002);
    }

    @Test
    void lossesThatAreFoundAgainLeaveNoTrace() {
        run(1, 25, 5);
        for (int i = 0; i < 25; i++) {
            meter.onFoundAgain();
        }
        assertEquals(0, meter.rate());
        run(1, 25, 1);
        assertEquals(0.02, meter.rate());
        assertEquals(0.02, meter.rateAfterLoss());
    }

    private void run(int seconds, int period, int lost) {
        for (int i = 0; i < 100 * seconds; i++) {
            settle(i % period < lost);
        }
    }

    private void settle(boolean lost) {
        now += 10 * MILLISECOND;
        id++;
        if (lost) {
            meter.onLost(id, now);
        } else {
            meter.onAcked(now);
        }
    }
}
