package dev.windlass.reliability.wire;

/** A peer's bytes break the rules. It ends that connection or drops that datagram, and never leaves the poll loop. */
public final class ProtocolViolation extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ProtocolViolation(String message) {
        super(message, null, false, false);
    }
}
