package dev.windlass.reliability.wire;

/**
 * Ranges of packet IDs, newest first, and when the newest arrived. Reused from packet to packet.
 *
 * <pre>
 * 01xlllll   x: extended; l: the first range's length less one, or 31 and a varint with the rest after "stamp"
 * largest    varint
 * delay      varint, in 2^14 ns: how long ago "largest" arrived
 * stamp      2 bytes, in 2^18 ns: the sender's clock
 * if x:      backlog varint, poll gap varint (ms), count varint, and count times (gap less one, length less one) as varints
 * </pre>
 */
public final class AckFrame {
    public static final int MAX_RANGES = 32;
    public static final int STAMP_SHIFT = 18;

    private static final int DELAY_SHIFT = 14;
    private static final int EXTENDED = 0x20;
    private static final int LONG_RANGE = 31;
    private static final int MOST_POLL_GAP_MILLIS = 127;

    private final long[] lows = new long[MAX_RANGES];
    private final long[] highs = new long[MAX_RANGES];
    private int ranges;
    private long delayNanos;
    private int stamp;
    private int backlogUnits;
    private int pollGapMillis;

    /** Starts a frame to be written. */
    public void begin(long delayNanos, long clockNanos, int backlogUnits) {
        this.delayNanos = delayNanos;
        this.stamp = (int) (clockNanos >> STAMP_SHIFT) & 0xFFFF;
        this.backlogUnits = backlogUnits;
        pollGapMillis = 0;
        ranges = 0;
    }

    /** Says how long datagrams may wait at this end before they are read. Any but 0 makes the frame extended. */
    public void setPollGap(long gapNanos) {
        pollGapMillis = (int) Math.min(gapNanos / 1_000_000, MOST_POLL_GAP_MILLIS);
    }

    /** Returns whether the frame has the fields that a plain one leaves out. */
    public boolean isExtended() {
        return ranges > 1 || backlogUnits > 0 || pollGapMillis > 0;
    }

    /** Adds a range below the others, and not touching them. */
    public void addRange(long low, long high) {
        lows[ranges] = low;
        highs[ranges++] = high;
    }

    /** Writes the frame: under 400 bytes, since no gap between accepted packets reaches 2^32. */
    public void write(WireWriter out) {
        boolean extended = isExtended();
        long first = highs[0] - lows[0];
        out.writeByte(FrameType.ACK | (extended ? EXTENDED : 0) | (int) Math.min(first, LONG_RANGE));
        out.writeVarint(highs[0]);
        out.writeVarint(delayNanos >> DELAY_SHIFT);
        out.writeFixed(stamp, 2);
        if (first >= LONG_RANGE) {
            out.writeVarint(first - LONG_RANGE);
        }
        if (extended) {
            out.writeVarint(backlogUnits);
            out.writeVarint(pollGapMillis);
            out.writeVarint(ranges - 1);
            for (int i = 1; i < ranges; i++) {
                out.writeVarint(lows[i - 1] - highs[i] - 2);
                out.writeVarint(highs[i] - lows[i]);
            }
        }
    }

    public void read(int type, WireReader in) {
        long high = in.readVarint();
        delayNanos = Math.min(in.readVarint(), 1L << 40) << DELAY_SHIFT;
        stamp = (int) in.readFixed(2);
        long first = type & LONG_RANGE;
        ranges = 0;
        readRange(high, first == LONG_RANGE ? first + in.readVarint() : first);
        backlogUnits = 0;
        pollGapMillis = 0;
        if ((type & EXTENDED) != 0) {
            backlogUnits = in.readVarint(Integer.MAX_VALUE, "a backlog");
            pollGapMillis = in.readVarint(MOST_POLL_GAP_MILLIS, "a poll gap");
            for (int more = in.readVarint(MAX_RANGES - 1, "the count of further ack ranges"); more > 0; more--) {
                readRange(lows[ranges - 1] - 2 - in.readVarint(), in.readVarint());
            }
        }
    }

    private void readRange(long high, long lengthLessOne) {
        if (high < lengthLessOne) {
            throw new ProtocolViolation("an ack range goes below zero");
        }
        addRange(high - lengthLessOne, high);
    }

    public boolean contains(long packetId) {
        for (int i = 0; i < ranges && packetId <= highs[i]; i++) {
            if (packetId >= lows[i]) {
                return true;
            }
        }
        return false;
    }

    public int ranges() {
        return ranges;
    }

    public long low(int range) {
        return lows[range];
    }

    public long high(int range) {
        return highs[range];
    }

    public long delayNanos() {
        return delayNanos;
    }

    public long pollGapNanos() {
        return pollGapMillis * 1_000_000L;
    }

    public int stamp() {
        return stamp;
    }

    public int backlogUnits() {
        return backlogUnits;
    }
}
