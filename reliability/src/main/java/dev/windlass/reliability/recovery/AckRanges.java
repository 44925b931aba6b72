package dev.windlass.reliability.recovery;

import dev.windlass.reliability.wire.AckFrame;
import java.util.ArrayList;

/**
 * The packet IDs that the peer may not yet know have arrived, newest first. Heavy reordering makes more ranges than a frame
 * holds; then those told least often go first, and one that has been told a few times is let go.
 */
final class AckRanges {
    private static final int MOST_RANGES = 256;
    private static final int ENOUGH_TELLINGS = 3;

    private final ArrayList<Range> ranges = new ArrayList<>(2);
    private final ArrayList<Range> spare = new ArrayList<>(2);

    private static final class Range {
        long low;
        long high;

        /** The first packet of ours that can have told of this range's last late arrival. */
        long toldFrom;

        int tellings;
        boolean chosen;
    }

    boolean isEmpty() {
        return ranges.isEmpty();
    }

    long largest() {
        return ranges.isEmpty() ? -1 : ranges.get(0).high;
    }

    /** Adds an ID that was not added before. */
    void add(long id, long nextOwnPacketId) {
        boolean late = id < largest();
        int below = 0;
        while (below < ranges.size() && ranges.get(below).high > id) {
            below++;
        }
        boolean joinsBelow = below < ranges.size() && ranges.get(below).high == id - 1;
        Range range;
        if (below > 0 && ranges.get(below - 1).low == id + 1) {
            range = ranges.get(below - 1);
            range.low = joinsBelow ? remove(below).low : id;
        } else if (joinsBelow) {
            range = ranges.get(below);
            range.high = id;
        } else {
            range = spare.isEmpty() ? new Range() : spare.remove(spare.size() - 1);
            range.low = id;
            range.high = id;
            range.toldFrom = 0;
            ranges.add(below, range);
        }
        range.tellings = 0;
        range.toldFrom = late ? nextOwnPacketId : range.toldFrom;
        if (ranges.size() > MOST_RANGES) {
            remove(MOST_RANGES);
        }
    }

    /** Forgets what an ack that has arrived told of. The largest ID stays, so that there is always an ack to send. */
    void onAckArrived(long ownPacketId, long largestTold) {
        long forgetUpTo = Math.min(largestTold, largest() - 1);
        for (int i = ranges.size() - 1; i >= 0 && ranges.get(i).low <= forgetUpTo; i--) {
            Range range = ranges.get(i);
            if (range.toldFrom <= ownPacketId) {
                range.low = forgetUpTo + 1;
                if (range.low > range.high) {
                    remove(i);
                }
            }
        }
    }

    /** Returns whether one frame holds every range. */
    boolean fitInFrame() {
        return ranges.size() <= AckFrame.MAX_RANGES;
    }

    void copyTo(AckFrame frame) {
        for (int i = 0; i < ranges.size(); i++) {
            ranges.get(i).chosen = i == 0 || fitInFrame();
        }
        int room = fitInFrame() ? 0 : AckFrame.MAX_RANGES - 1;
        for (int tellings = 0; room > 0; tellings++) {
            for (int i = ranges.size() - 1; i > 0 && room > 0; i--) {
                if (ranges.get(i).tellings == tellings) {
                    ranges.get(i).chosen = true;
                    room--;
                }
            }
        }
        for (int i = 0; i < ranges.size(); i++) {
            if (ranges.get(i).chosen) {
                frame.addRange(ranges.get(i).low, ranges.get(i).high);
            }
        }
    }

    /** Notes that the frame last filled was sent, and returns whether a range is left that was never told. */
    boolean onTold() {
        boolean untold = false;
        for (int i = ranges.size() - 1; i >= 0; i--) {
            Range range = ranges.get(i);
            range.tellings = Math.min(ENOUGH_TELLINGS, range.tellings + (range.chosen ? 1 : 0));
            untold |= range.tellings == 0;
            if (range.tellings == ENOUGH_TELLINGS && i > 0 && !fitInFrame()) {
                remove(i);
            }
        }
        return untold;
    }

    private Range remove(int index) {
        Range range = ranges.remove(index);
        if (spare.size() < AckFrame.MAX_RANGES) {
            spare.add(range);
        }
        return range;
    }
}
