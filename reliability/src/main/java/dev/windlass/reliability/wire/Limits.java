package dev.windlass.reliability.wire;

/** The bounds that both ends of a connection rely on. Changing one changes the wire format. */
public final class Limits {
    public static final int MESSAGE_BYTES = 64 << 20;
    public static final int UNRELIABLE_MESSAGE_BYTES = 64 * 1024;
    public static final int JOIN_PAYLOAD_BYTES = 4096;
    public static final int TEXT_BYTES = 256;

    /** How far a reliable stream's numbers may run ahead of the first that its receiver lacks. */
    public static final int STREAM_SPAN = 65_536;

    /** The credit that a message takes beside its size. */
    public static final int MESSAGE_COST_BYTES = 128;

    /** The credit that only small messages on quiet streams may use. */
    public static final int CREDIT_RESERVE_BYTES = 64 * 1024;

    /** Acks report the receiver's backlog in these units, rounded down. */
    public static final int BACKLOG_UNIT_BYTES = 16 * 1024;

    private Limits() {}

    /** Returns how finely a message may be cut. Each fragment that waits takes memory that credit does not count. */
    public static int mostFragments(int sizeBytes) {
        return 2 + sizeBytes / 64;
    }

    /** Returns the least credit under which the largest message, or a join payload, can always start. */
    public static int leastCredit(int maxMessageSize) {
        return Math.max(maxMessageSize, JOIN_PAYLOAD_BYTES) + MESSAGE_COST_BYTES + CREDIT_RESERVE_BYTES;
    }
}
