package dev.windlass.reliability.wire;

import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.support.SafeText;
import java.util.List;

/** The end of a connection: the type, the reason as a varint, the code in four bytes and a block of UTF-8. */
public record CloseFrame(DisconnectReason reason, int code, String detail) {
    /** The reasons that travel, by their number on the wire. A number from a later release reads as the first. */
    private static final List<DisconnectReason> REASONS = List.of(
            DisconnectReason.ABORTED,
            DisconnectReason.CLOSED,
            DisconnectReason.TIMED_OUT,
            DisconnectReason.REJECTED,
            DisconnectReason.SERVER_FULL,
            DisconnectReason.SEND_QUEUE_FULL,
            DisconnectReason.MESSAGE_TOO_LARGE,
            DisconnectReason.PROTOCOL_ERROR);

    public void write(WireWriter out) {
        out.writeByte(FrameType.CLOSE);
        out.writeVarint(Math.max(0, REASONS.indexOf(reason)));
        out.writeFixed(code, 4);
        out.writeBlock(SafeText.encode(detail, Limits.TEXT_BYTES));
    }

    public static CloseFrame read(WireReader in) {
        long reason = in.readVarint();
        int code = (int) in.readFixed(4);
        byte[] text = in.readBlock(Limits.TEXT_BYTES, "the length of a close's detail");
        return new CloseFrame(
                REASONS.get(reason < REASONS.size() ? (int) reason : 0), code, SafeText.decode(text, 0, text.length));
    }
}
