package dev.windlass.reliability.wire;

/** The first byte of each frame in a sealed packet. Acks and messages take ranges, with flags in the low bits. */
public final class FrameType {
    public static final int PING = 0x01;
    public static final int FLOOR = 0x02;
    public static final int RECEIPT = 0x03;
    public static final int CLOSE = 0x04;
    public static final int CLOSE_ACK = 0x05;
    public static final int CHALLENGE = 0x06;
    public static final int RESPONSE = 0x07;
    public static final int CLOCK = 0x08;

    /** 0x10 to 0x13: a whole message whose number is next to that of the message frame before it. */
    static final int NEIGHBOUR = 0x10;

    /** 0x40 to 0x7F. */
    static final int ACK = 0x40;

    /** 0x80 to 0xAF. */
    static final int MESSAGE = 0x80;

    /** The size of a challenge, response or clock frame: the type and eight bytes. */
    public static final int WORD_FRAME_BYTES = 9;

    private FrameType() {}

    public static boolean isAck(int type) {
        return (type & 0xC0) == ACK;
    }

    public static boolean isMessage(int type) {
        return type >= MESSAGE || (type & 0xFC) == NEIGHBOUR;
    }

    /** Writes a challenge, response or clock frame. */
    public static void writeWord(WireWriter out, int type, long word) {
        out.writeByte(type);
        out.writeFixed(word, 8);
    }
}
