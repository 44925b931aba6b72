package dev.windlass.reliability.recovery;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.wire.AckFrame;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AckRangesTest {
    private final AckRanges ranges = new AckRanges();

    @Test
    void anAckNamesExactlyThePacketsThatArrivedInAnyOrder() {
        List<Long> ids = new ArrayList<>(LongStream.range(0, 60).boxed().toList());
        for (int seed = 0; seed < 5; seed++) {
            Collections.shuffle(ids, new Random(seed));
            AckRanges fresh = new AckRanges();
            assertEquals(-1, fresh.largest());
            Set<Long> arrived = new TreeSet<>();
            for (long id : ids) {
                fresh.add(id, 0);
                arrived.add(id);
                assertEquals(arrived, told(fresh));
                assertEquals(Collections.max(arrived), fresh.largest());
                assertFalse(fresh.onTold());
            }
        }
    }

    @Test
    void whatThePeerHasHeardIsForgottenSaveTheLargest() {
        LongStream.of(1, 2, 4, 6, 7, 8).forEach(id -> ranges.add(id, 0));
        ranges.onAckArrived(0, 1);
        assertEquals(Set.of(2L, 4L, 6L, 7L, 8L), told(ranges));
        ranges.onAckArrived(1, 6);
        assertEquals(Set.of(7L, 8L), told(ranges));
        ranges.onAckArrived(2, 8);
        assertEquals(Set.of(8L), told(ranges));
    }

    @Test
    void aLateArrivalIsKeptUntilAnAckSentAfterItHasArrived() {
        ranges.add(5, 0);
        ranges.add(2, 10);
        ranges.onAckArrived(9, 5);
        assertEquals(Set.of(2L, 5L), told(ranges));
        ranges.onAckArrived(10, 5);
        assertEquals(Set.of(5L), told(ranges));
    }

    @Test
    void moreRangesThanAFrameHoldsAreAllToldInTurnUpToTheBound() {
        LongStream.range(0, 300).forEach(i -> ranges.add(2 * i, 0));
        Set<Long> heard = new TreeSet<>();
        for (int frame = 1; frame <= 9; frame++) {
            Set<Long> ids = told(ranges);
            assertEquals(AckFrame.MAX_RANGES, ids.size());
            assertTrue(ids.contains(598L));
            heard.addAll(ids);
            assertEquals(frame < 9, ranges.onTold());
        }
        assertEquals(LongStream.range(44, 300).map(i -> 2 * i).boxed().toList(), List.copyOf(heard));
        for (int frame = 0; frame < 20; frame++) {
            assertTrue(told(ranges).contains(598L));
            ranges.onTold();
        }
        assertTrue(ranges.fitInFrame());
        assertEquals(AckFrame.MAX_RANGES, told(ranges).size());
    }

    private static Set<Long> told(AckRanges ranges) {
        AckFrame frame = new AckFrame();
        ranges.copyTo(frame);
        Set<Long> ids = new TreeSet<>();
        for (int i = 0; i < frame.ranges(); i++) {
            assertTrue(frame.low(i) <= frame.high(i) && frame.high(i) - frame.low(i) < 1000);
            assertTrue(i == 0 || frame.high(i) < frame.low(i - 1) - 1, "ranges descend and do not touch");
            for (long id = frame.low(i); id <= frame.high(i); id++) {
                ids.add(id);
            }
        }
        return ids;
    }
}
