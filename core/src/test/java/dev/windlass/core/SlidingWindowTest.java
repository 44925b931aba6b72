package dev.windlass.core;

import static dev.windlass.core.Arrival.DUPLICATE;
import static dev.windlass.core.Arrival.JUMPED;
import static dev.windlass.core.Arrival.LATE;
import static dev.windlass.core.Arrival.NEWEST;
import static dev.windlass.core.Arrival.TOO_OLD;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class SlidingWindowTest {
    @Provide
    Arbitrary<Integer> sizes() {
        return Arbitraries.oneOf(
                Arbitraries.integers().between(1, 300),
                Arbitraries.of(1, 2, 31, 32, 33, 63, 64, 65, 127, 128, 129, 191, 192, 193, 448, 449, 1024, 4095));
    }

    @Property(tries = 400, seed = "1")
    void agreesWithASet(
            @ForAll("sizes") int size, @ForAll @LongRange(min = -1000, max = 1L << 62) long first, @ForAll long seed) {
        Random random = new Random(seed);
        SlidingWindow window = new SlidingWindow(size);
        SetModel model = new SetModel(size);
        long id = first;
        for (int i = 0; i < 300; i++) {
            Arrival expected = model.record(id);
            assertEquals(expected, window.check(id));
            assertEquals(expected, window.record(id));
            assertEquals(model.newest(), window.newest());
            assertEquals(model.missed(), window.missed());
            id = model.newest() + Steps.next(random, size);
        }
    }

    @Test
    void everySizeRemembersExactlyThatManyIdsAtEveryAlignment() {
        for (int size = 1; size <= 260; size++) {
            SlidingWindow window = new SlidingWindow(size);
            for (long id = 0; id < 1100; id++) {
                window.record(id);
                assertEquals(id >= size - 1 ? DUPLICATE : LATE, window.check(id - size + 1));
                assertEquals(TOO_OLD, window.check(id - size));
            }
            assertEquals(0, window.missed());
        }
    }

    @Test
    void checkingChangesNothing() {
        SlidingWindow window = new SlidingWindow(64);
        assertEquals(NEWEST, window.check(1000));
        assertTrue(window.isEmpty());
        assertEquals(-1, window.newest());

        window.record(10);
        assertEquals(JUMPED, window.check(1000));
        assertEquals(LATE, window.check(9));
        assertEquals(LATE, window.record(9));
        assertFalse(window.isEmpty());
        assertEquals(10, window.newest());
    }

    @Test
    void aJumpByAWholeRingLeavesNoOldBitBehind() {
        for (long jump : new long[] {64, 128, 256, 1L << 32, 1L << 62}) {
            SlidingWindow window = new SlidingWindow(64);
            for (long id = 0; id < 256; id++) {
                window.record(id);
            }
            assertEquals(JUMPED, window.record(255 + jump));
            for (int behind = 1; behind < 64; behind++) {
                assertEquals(LATE, window.check(255 + jump - behind));
            }
            assertEquals(jump - 64, window.missed());
        }
    }

    @Test
    void spansAllIdsThatAreNotNegative() {
        SlidingWindow window = new SlidingWindow(1024);
        window.record(0);
        assertEquals(JUMPED, window.record(Long.MAX_VALUE));
        assertEquals(TOO_OLD, window.record(0));
        assertEquals(LATE, window.record(Long.MAX_VALUE - 1023));
        assertEquals(Long.MAX_VALUE - 1024, window.missed());
    }

    @Test
    void refusesASizeOutsideTheRangeAndNamesIt() {
        for (int size : new int[] {0, -1, (1 << 20) + 1, Integer.MAX_VALUE}) {
            Exception e = assertThrows(IllegalArgumentException.class, () -> new SlidingWindow(size));
            assertEquals("window size must be 1 to 1048576, not " + size, e.getMessage());
        }
        assertTrue(new SlidingWindow(1 << 20).isEmpty());
    }
}
