package dev.windlass.benchmarks.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SummaryTest {
    @Test
    void theMedianIgnoresAnOutlierAndTheRangeShowsIt() {
        assertEquals("2.50 (1.25–900)", Summary.of(List.of(900.0, 1.25, 2.5)).text());
    }

    @Test
    void theMedianOfAnEvenCountLiesBetweenTheMiddleTwo() {
        assertEquals(2.5, Summary.of(List.of(4.0, 1.0, 2.0, 3.0)).median());
    }

    @Test
    void oneSampleHasNoRange() {
        assertEquals("57.3", Summary.of(List.of(57.26)).text());
    }

    @Test
    void figuresKeepThreeDigits() {
        assertEquals(
                List.of("0", "0.000", "0.012", "1.70", "10.0", "100", "2,521", "3"),
                Stream.of(0.0, 0.00001, 0.0123, 1.7, 9.999, 99.96, 2521.4, 3.0)
                        .map(Summary::format)
                        .toList());
    }
}
