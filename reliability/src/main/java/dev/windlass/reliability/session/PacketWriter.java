package dev.windlass.reliability.session;

import dev.windlass.core.PacketHeader;
import dev.windlass.core.WrappingIds;
import dev.windlass.reliability.handshake.Agreement;
import dev.windlass.reliability.protect.PacketSealer;
import dev.windlass.reliability.recovery.LossDetector;
import dev.windlass.reliability.recovery.SentPacket;
import dev.windlass.reliability.wire.FrameType;
import dev.windlass.reliability.wire.MessageFrame;
import dev.windlass.reliability.wire.PacketType;
import dev.windlass.reliability.wire.WireWriter;
import java.nio.ByteBuffer;

/** Starts packets, and seals them into the workspace's outbound buffer. */
final class PacketWriter {
    private final Commons commons;
    private final WireWriter out;
    private final PacketSealer sealer;
    private final LossDetector detector;
    private final int remoteId;
    private final int roomBytes;

    PacketWriter(Commons commons, Agreement agreement, LossDetector detector, int datagramBytes) {
        this.commons = commons;
        this.detector = detector;
        out = commons.workspace.plainOut;
        sealer = new PacketSealer(agreement.keys().sendKey(), commons.settings.firstPacketId());
        remoteId = agreement.peer().connectionId();
        roomBytes = roomBytes(datagramBytes);
    }

    /** Returns the largest message that fits in any packet, even beside a clock frame. */
    static int maxWholeBytes(int datagramBytes) {
        return roomBytes(datagramBytes) - MessageFrame.MAX_WHOLE_OVERHEAD_BYTES - FrameType.WORD_FRAME_BYTES;
    }

    /** The room does not depend on the packet ID's length, so a fragment fits again when it is resent. */
    private static int roomBytes(int datagramBytes) {
        return datagramBytes - PacketHeader.MAX_LENGTH - PacketSealer.TAG_BYTES;
    }

    /** Returns the size that the next datagram would have with frames of this size. */
    int datagramBytes(int frameBytes) {
        int clockBytes = isClockUntold() ? FrameType.WORD_FRAME_BYTES : 0;
        return PacketHeader.MIN_LENGTH - 1 + idBytes() + clockBytes + frameBytes + PacketSealer.TAG_BYTES;
    }

    SentPacket begin(long nowNanos) {
        SentPacket packet = detector.prepare(nowNanos);
        out.reset(roomBytes);
        commons.workspace.message.beginPacket();
        if (isClockUntold()) {
            FrameType.writeWord(out, FrameType.CLOCK, commons.clock.toOuter(nowNanos));
        }
        return packet;
    }

    /** Seals the packet and returns the datagram's size. */
    @SuppressWarnings("ByteBufferBackingArray") // The workspace allocates it.
    int seal(SentPacket packet, boolean eliciting, boolean express, long nowNanos) {
        ByteBuffer datagram = commons.workspace.outbound.clear();
        PacketHeader.write(datagram, PacketType.SEALED, remoteId, packet.id(), idBytes());
        int length = sealer.seal(packet.id(), out.array(), out.position(), datagram.array(), datagram.position());
        datagram.position(0).limit(length);
        detector.onSent(packet, length, eliciting, express, nowNanos);
        return length;
    }

    private boolean isClockUntold() {
        return detector.largestAcked() < commons.settings.firstPacketId();
    }

    private int idBytes() {
        return WrappingIds.bytesNeeded(detector.nextPacketId(), detector.largestAcked());
    }
}
