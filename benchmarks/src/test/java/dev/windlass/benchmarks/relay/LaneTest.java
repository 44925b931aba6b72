package dev.windlass.benchmarks.relay;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LaneTest {
    private static final long MILLI = 1_000_000;

    @Test
    void lossAndJitterMatchTheShape() {
        LongSummaryStatistics arrivals = arrivals(true);
        assertEquals(8_000, (double) arrivals.getCount(), 150);
        assertEquals(45 * MILLI, (double) arrivals.getMin(), 50_000);
        assertEquals(55 * MILLI, (double) arrivals.getMax(), 50_000);
    }

    @Test
    void nothingIsLostBeforeLossStarts() {
        assertEquals(10_000, arrivals(false).getCount());
    }

    @Test
    void theBottleneckSpacesDatagramsAndDropsWhatItsQueueCannotHold() {
        Lane lane = new Lane(new Shape(25, 0, 0, 8_000_000, 3000), 1);
        assertEquals(
                List.of(26 * MILLI, 27 * MILLI, 28 * MILLI, Lane.DROPPED, 29 * MILLI),
                LongStream.of(0, 0, 0, 0, MILLI)
                        .mapToObj(now -> lane.admit(now, 1000, true))
                        .toList());
    }

    private static LongSummaryStatistics arrivals(boolean mayLose) {
        Lane lane = new Lane(new Shape(50, 5, 0.2, 0, 0), 1);
        return LongStream.range(0, 10_000)
                .map(i -> lane.admit(0, 100, mayLose))
                .filter(due -> due != Lane.DROPPED)
                .summaryStatistics();
    }
}
