package dev.windlass.reliability.wire;

import dev.windlass.reliability.Receipt;

/** The fate of a run of tracked messages: the type, then stream, first number, count less one and fate as varints. */
public final class ReceiptFrame {
    public static final int MAX_BYTES = 14;
    public static final int MAX_COUNT = 128;

    public static final int DELIVERED = 0;
    public static final int SUPERSEDED = 1;
    public static final int DROPPED = 2;

    private int stream;
    private long first;
    private int count;
    private int fate;

    public static void write(WireWriter out, int stream, long first, int count, int fate) {
        out.writeByte(FrameType.RECEIPT);
        out.writeVarint(stream);
        out.writeVarint(first);
        out.writeVarint(count - 1);
        out.writeVarint(fate);
    }

    public void read(WireReader in) {
        stream = in.readVarint(StreamId.JOIN - 1, "a receipt's stream");
        first = in.readVarint();
        count = in.readVarint(MAX_COUNT - 1, "a receipt's count") + 1;
        fate = in.readVarint(DROPPED, "a receipt's fate");
    }

    public int stream() {
        return stream;
    }

    public long first() {
        return first;
    }

    public int count() {
        return count;
    }

    public Receipt receipt() {
        return fate == DELIVERED ? Receipt.DELIVERED : fate == SUPERSEDED ? Receipt.SUPERSEDED : Receipt.UNCONFIRMED;
    }
}
