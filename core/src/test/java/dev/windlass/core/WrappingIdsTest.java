package dev.windlass.core;

import static dev.windlass.core.WrappingIds.bytesNeeded;
import static dev.windlass.core.WrappingIds.distance;
import static dev.windlass.core.WrappingIds.expand;
import static dev.windlass.core.WrappingIds.truncate;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class WrappingIdsTest {
    @Test
    void matchesTheExamplesOfRfc9000() {
        assertEquals(0xa82f9b32L, expand(0x9b32, 16, 0xa82f30eaL));
        assertEquals(2, bytesNeeded(0xac5c02, 0xabe8b3));
        assertEquals(3, bytesNeeded(0xace8fe, 0xabe8b3));
    }

    @Test
    void expandsToTheClosestIdAndOfTwoToTheLarger() {
        for (long largest = -1; largest < 600; largest++) {
            for (long low = 0; low < 256; low++) {
                long closest = low;
                for (long id = low; id < 1024; id += 256) {
                    if (Math.abs(id - largest - 1) <= Math.abs(closest - largest - 1)) {
                        closest = id;
                    }
                }
                assertEquals(closest, expand(low, 8, largest));
            }
        }
    }

    @Test
    void expansionIsNeverNegativeAtEitherEnd() {
        assertEquals(0xFFFFFFFFL, expand(0xFFFFFFFFL, 32, -1));
        assertEquals(Long.MAX_VALUE - 255, expand(0, 8, Long.MAX_VALUE - 1));
        assertEquals(Long.MAX_VALUE - 255, expand(0, 8, Long.MAX_VALUE));
        assertEquals(Long.MAX_VALUE, expand(255, 8, Long.MAX_VALUE));
    }

    @Property(seed = "3")
    void theBytesNeededAreEnoughWhateverTheReceiverHasSeen(
            @ForAll @LongRange(min = -1, max = 1L << 62) long largestAcked,
            @ForAll @IntRange(max = 31) int magnitude,
            @ForAll long choice) {
        long unacked = (1L << magnitude) - Math.floorMod(choice, 1L << magnitude);
        long id = largestAcked + unacked;
        int bits = 8 * bytesNeeded(id, largestAcked);
        for (long largestSeen : new long[] {largestAcked, largestAcked + unacked / 2, id - 1, id}) {
            assertEquals(id, expand(truncate(id, bits), bits, largestSeen));
        }
    }

    @Test
    void anotherByteIsNeededJustPastHalfTheRange() {
        for (long acked : new long[] {-1, 0, 1L << 40}) {
            assertEquals(1, bytesNeeded(acked + 1, acked));
            for (int bytes = 1; bytes <= 4; bytes++) {
                long half = 1L << (8 * bytes - 1);
                assertEquals(bytes, bytesNeeded(acked + half, acked));
                assertEquals(Math.min(bytes + 1, 4), bytesNeeded(acked + half + 1, acked));
            }
        }
        assertEquals(4, bytesNeeded(Long.MAX_VALUE, -1));
    }

    @Test
    void distanceTakesTheShorterWayAndHalfTheRangeIsBehind() {
        assertEquals(1, distance(255, 0, 8));
        assertEquals(-1, distance(0, 255, 8));
        assertEquals(0, distance(-56, 200, 8));
        assertEquals(127, distance(0, 127, 8));
        assertEquals(-128, distance(0, 128, 8));
        assertEquals(-128, distance(128, 0, 8));
    }

    @Property(seed = "4")
    void distanceIsJavasOwnOverflowAtJavasWidths(@ForAll long from, @ForAll long to) {
        assertEquals((byte) (to - from), distance(from, to, 8));
        assertEquals((short) (to - from), distance(from, to, 16));
        assertEquals((int) (to - from), Math.toIntExact(distance(from, to, 32)));
    }

    @Test
    void truncationIsUnsigned() {
        assertEquals(1, truncate(-1, 1));
        assertEquals(0x34, truncate(0x1234, 8));
        assertEquals(0xFFFFFFFFL, truncate(-1, 32));
    }

    @Test
    void refusesArgumentsWithNoMeaning() {
        assertThrows(IllegalArgumentException.class, () -> truncate(1, 0));
        assertThrows(IllegalArgumentException.class, () -> distance(1, 2, 33));
        assertThrows(IllegalArgumentException.class, () -> expand(1, 64, 0));
        assertThrows(IllegalArgumentException.class, () -> expand(1, 8, -2));
        assertThrows(IllegalArgumentException.class, () -> bytesNeeded(5, 5));
        assertThrows(IllegalArgumentException.class, () -> bytesNeeded(5, -2));
    }
}
