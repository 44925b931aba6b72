package dev.windlass.reliability.recovery;

import dev.windlass.reliability.wire.AckFrame;

/** The packet IDs that the peer may not yet know have arrived, newest first. Past 32 ranges the oldest is let go. */
final class AckRanges {
    private final long[] lows = new long[AckFrame.MAX_RANGES];
    private final long[] highs = new long[AckFrame.MAX_RANGES];

    /** For each range, the first packet of ours that can have told of its last late arrival. */
    private final long[] toldFrom = new long[AckFrame.MAX_RANGES];

    private int count;

    boolean isEmpty() {
        return count == 0;
    }

    long largest() {
        return count == 0 ? -1 : highs[0];
    }

    /** Adds an ID that was not added before. */
    void add(long id, long nextOwnPacketId) {
        long told = id > largest() ? 0 : nextOwnPacketId;
        int below = 0;
        while (below < count && highs[below] > id) {
            below++;
        }
        boolean joinsAbove = below > 0 && lows[below - 1] == id + 1;
        boolean joinsBelow = below < count && highs[below] == id - 1;
        if (joinsAbove) {
            lows[below - 1] = joinsBelow ? lows[below] : id;
            toldFrom[below - 1] = told;
            if (joinsBelow) {
                move(below + 1, below, --count - below);
            }
        } else if (joinsBelow) {
            highs[below] = id;
            toldFrom[below] = Math.max(toldFrom[below], told);
        } else if (below < lows.length) {
            count = Math.min(count + 1, lows.length);
            move(below, below + 1, count - below - 1);
            lows[below] = id;
            highs[below] = id;
            toldFrom[below] = told;
        }
    }

    /** Forgets what an ack that has arrived told of. The largest ID stays, so that there is always an ack to send. */
    void onAckArrived(long ownPacketId, long largestTold) {
        long forgetUpTo = Math.min(largestTold, largest() - 1);
        while (count > 0 && toldFrom[count - 1] <= ownPacketId && lows[count - 1] <= forgetUpTo) {
            if (highs[count - 1] <= forgetUpTo) {
                count--;
            } else {
                lows[count - 1] = forgetUpTo + 1;
            }
        }
    }

    void copyTo(AckFrame frame) {
        for (int i = 0; i < count; i++) {
            frame.addRange(lows[i], highs[i]);
        }
    }

    private void move(int from, int to, int length) {
        System.arraycopy(lows, from, lows, to, length);
        System.arraycopy(highs, from, highs, to, length);
        System.arraycopy(toldFrom, from, toldFrom, to, length);
    }
}
