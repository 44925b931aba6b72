package dev.windlass.reliability.wire;

/** "Every message of this stream below this number is acknowledged or abandoned": the type and two varints. */
public final class FloorFrame {
    public static final int MAX_BYTES = 12;

    private int stream;
    private long floor;

    public static void write(WireWriter out, int stream, long floor) {
        out.writeByte(FrameType.FLOOR);
        out.writeVarint(stream);
        out.writeVarint(floor);
    }

    public void read(WireReader in) {
        stream = in.readVarint(StreamId.JOIN - 1, "a floor's stream");
        floor = in.readVarint();
        if (!StreamId.isReliable(stream)) {
            throw new ProtocolViolation("an unreliable stream has no floor");
        }
    }

    public int stream() {
        return stream;
    }

    public long floor() {
        return floor;
    }
}
