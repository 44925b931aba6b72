package dev.windlass.reliability.session;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.protect.PacketOpener;
import dev.windlass.reliability.wire.AckFrame;
import dev.windlass.reliability.wire.FloorFrame;
import dev.windlass.reliability.wire.MessageFrame;
import dev.windlass.reliability.wire.ReceiptFrame;
import dev.windlass.reliability.wire.WireReader;
import dev.windlass.reliability.wire.WireWriter;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The buffers and frame views that all of an endpoint's connections use in turn, on the thread that does its I/O. */
public final class Workspace {
    /** An ack is written before it is known to fit, and taken back if it does not. */
    private static final int OVERRUN_BYTES = 512;

    /** One byte larger than any lawful datagram, so that an oversized one shows. */
    public final ByteBuffer inbound;

    public final ByteBuffer outbound;
    public final PacketHeader header = new PacketHeader();
    final WireReader plainIn;
    final WireWriter plainOut;
    final AckFrame ack = new AckFrame();
    final MessageFrame message = new MessageFrame();
    final FloorFrame floor = new FloorFrame();
    final ReceiptFrame receipt = new ReceiptFrame();

    Workspace(int maxDatagramSize) {
        inbound = ByteBuffer.allocate(maxDatagramSize + 1);
        outbound = ByteBuffer.allocate(maxDatagramSize);
        plainIn = new WireReader(new byte[maxDatagramSize]);
        plainOut = new WireWriter(maxDatagramSize + OVERRUN_BYTES);
    }

    /** Decrypts the inbound datagram, whose header is wrapped, and returns its frames; or null if it is not authentic. */
    public @Nullable WireReader open(PacketOpener opener, long packetId) {
        int length = opener.open(packetId, inbound.array(), header.length(), inbound.limit(), plainIn.array());
        return length < 0 ? null : plainIn.reset(0, length);
    }
}
