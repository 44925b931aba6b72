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

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DuplicateCheckerTest {
    @Property(tries = 400, seed = "2")
    void agreesWithASetOfFullIds(
            @ForAll @IntRange(min = 8, max = 32) int bits,
            @ForAll @IntRange(min = 1, max = 1100) int wantedSize,
            @ForAll int first,
            @ForAll long seed) {
        Random random = new Random(seed);
        long half = 1L << (bits - 1);
        int size = (int) Math.min(wantedSize, half);
        DuplicateChecker byReason = new DuplicateChecker(bits, size);
        DuplicateChecker byFlag = new DuplicateChecker(bits, size);
        SetModel model = new SetModel(size);
        long id = first;
        for (int i = 0; i < 300; i++) {
            int withNoiseInHighBits = (int) (id ^ (random.nextLong() << bits));
            Arrival expected = model.record(id);
            assertEquals(expected, byReason.record(withNoiseInHighBits));
            assertEquals(expected.isDuplicate(), byFlag.isDuplicate(withNoiseInHighBits));
            assertEquals(model.missed(), byReason.missed());
            assertEquals(model.missed(), byFlag.missed());
            id = model.newest() + Math.max(-half, Math.min(half - 1, Steps.next(random, size)));
        }
    }

    @Test
    void advancingIdsAreAllNew() {
        assertEquals(List.of(NEWEST, NEWEST, NEWEST, NEWEST), arrivals(0, 1, 2, 3));
    }

    @Test
    void anyFirstIdIsNewOnce() {
        for (int id = 0; id < 256; id++) {
            assertEquals(List.of(NEWEST, DUPLICATE, NEWEST), arrivals(id, id, id + 1), "first ID " + id);
        }
    }

    @Test
    void aStreamMayStartAt200() {
        assertEquals(List.of(NEWEST, NEWEST, LATE), arrivals(200, 201, 199));
    }

    @Test
    void zeroFollows255() {
        assertEquals(List.of(NEWEST, NEWEST, DUPLICATE, DUPLICATE), arrivals(255, 0, 255, 0));
    }

    @Test
    void id255AfterAFirstIdOfZeroIsLate() {
        assertEquals(List.of(NEWEST, LATE, DUPLICATE, NEWEST), arrivals(0, 255, 255, 1));
    }

    @Test
    void aNegativeByteIsTheSameIdAsItsUnsignedValue() {
        assertEquals(List.of(NEWEST, NEWEST, DUPLICATE, NEWEST, DUPLICATE), arrivals(127, (byte) 128, 128, 129, -127));
    }

    @Test
    void id31BehindIsInTheWindowAnd32BehindIsNot() {
        assertEquals(List.of(NEWEST, LATE, DUPLICATE, TOO_OLD), arrivals(100, 69, 69, 68));
    }

    @Test
    void aJumpOf31KeepsThePreviousId() {
        assertEquals(List.of(NEWEST, NEWEST, DUPLICATE, LATE), arrivals(10, 41, 10, 11));
    }

    @Test
    void aJumpOf32LeavesThePreviousIdBehind() {
        assertEquals(List.of(NEWEST, JUMPED, TOO_OLD, LATE), arrivals(10, 42, 10, 11));
    }

    @Test
    void aJumpOf127IsAheadAndOneOf128IsOld() {
        assertEquals(List.of(NEWEST, JUMPED, NEWEST), arrivals(10, 137, 138));
        assertEquals(List.of(NEWEST, TOO_OLD, NEWEST), arrivals(10, 138, 11));
    }

    @Test
    void halfTheRangeAwayIsOldInTheLargestWindowAndAtEveryWidth() {
        for (int bits = 8; bits <= 32; bits++) {
            int half = 1 << (bits - 1);
            DuplicateChecker checker = new DuplicateChecker(bits, 128);
            checker.record(5);
            assertEquals(TOO_OLD, checker.record(5 + half));
            assertFalse(checker.isDuplicate(4 + half));
        }
    }

    @Test
    void jumpsThatAJavaShiftWouldWrapClearTheWindow() {
        for (int jump : new int[] {32, 64, 96}) {
            DuplicateChecker checker = new DuplicateChecker();
            for (int id = 0; id <= 200; id++) {
                checker.record(id);
            }
            assertEquals(JUMPED, checker.record(200 + jump));
            for (int behind = 1; behind < 32; behind++) {
                assertEquals(LATE, checker.record(200 + jump - behind), behind + " behind a jump of " + jump);
            }
        }
    }

    @Test
    void idsAreNewAgainOnEveryLapAndNoOldLapHidesAGap() {
        DuplicateChecker checker = new DuplicateChecker();
        for (int id = 0; id < 10_000; id++) {
            if (id % 7 == 3) {
                continue;
            }
            assertFalse(checker.isDuplicate((byte) id));
            assertTrue(checker.isDuplicate((byte) id));
            if (id % 7 == 6) {
                assertEquals(LATE, checker.record((byte) (id - 3)));
            }
        }
        assertEquals(0, checker.missed());
    }

    @Test
    void anIdIsMissedOnlyOnceItHasLeftTheWindow() {
        DuplicateChecker checker = new DuplicateChecker();
        checker.record(100);
        for (int id = 102; id <= 132; id++) {
            checker.record(id);
        }
        assertEquals(0, checker.missed());
        checker.record(133);
        assertEquals(1, checker.missed());
        assertEquals(TOO_OLD, checker.record(101));
        assertEquals(1, checker.missed());
    }

    @Test
    void refusesSizesThatCannotWorkAndSaysWhy() {
        assertEquals("idBits must be 8 to 32, not 7", refusal(7, 32));
        assertEquals("idBits must be 8 to 32, not 33", refusal(33, 32));
        assertEquals("windowSize must be 1 to 128 for 8-bit IDs, not 0", refusal(8, 0));
        assertEquals("windowSize must be 1 to 1048576 for 32-bit IDs, not 1048577", refusal(32, 1_048_577));
        assertEquals(
                "windowSize must be 1 to 128 for 8-bit IDs, not 129: past half the range, old IDs look like new ones."
                        + " Use wider IDs or a smaller window",
                refusal(8, 129));
    }

    private static String refusal(int bits, int size) {
        return assertThrows(IllegalArgumentException.class, () -> new DuplicateChecker(bits, size))
                .getMessage();
    }

    private static List<Arrival> arrivals(int... ids) {
        return Arrays.stream(ids).mapToObj(new DuplicateChecker()::record).toList();
    }
}
