package dev.windlass.reliability.wire;

/** The type field of the packet header. Other values are ignored. */
public final class PacketType {
    public static final int HELLO = 1;
    public static final int REPLY = 2;
    public static final int COOKIE = 3;
    public static final int REFUSAL = 4;
    public static final int RESET = 5;
    public static final int DISCOVER = 6;
    public static final int ANNOUNCE = 7;
    public static final int SEALED = 16;

    private PacketType() {}
}
