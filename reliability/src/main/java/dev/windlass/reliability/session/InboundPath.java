package dev.windlass.reliability.session;

import dev.windlass.core.Arrival;
import dev.windlass.core.SlidingWindow;
import dev.windlass.reliability.channel.Counters;
import dev.windlass.reliability.handshake.Agreement;
import dev.windlass.reliability.protect.PacketOpener;
import dev.windlass.reliability.recovery.PathEstimates;
import dev.windlass.reliability.wire.CloseFrame;
import dev.windlass.reliability.wire.FrameType;
import dev.windlass.reliability.wire.ProtocolViolation;
import dev.windlass.reliability.wire.StreamId;
import dev.windlass.reliability.wire.WireReader;
import org.jspecify.annotations.Nullable;

/** Takes a sealed packet through the window check and decryption, and hands its frames to where they belong. */
final class InboundPath {
    private static final int WINDOW_PACKETS = 4096;

    /** What the last packet said, for the session to act on. */
    @Nullable
    CloseFrame close;

    boolean closeAcked;
    boolean traffic;
    boolean responded;
    long response;
    boolean newest;

    private final Session session;
    private final Workspace workspace;
    private final OutboundPath outbound;
    private final PathEstimates path;
    private final PacketOpener opener;
    private final SlidingWindow window = new SlidingWindow(WINDOW_PACKETS);
    private long newestAckPacketId = -1;
    private boolean hadAck;

    InboundPath(Session session, Agreement agreement, PathEstimates path, OutboundPath outbound) {
        this.session = session;
        this.path = path;
        this.outbound = outbound;
        workspace = session.commons.workspace;
        opener = new PacketOpener(agreement.keys().receiveKey(), session.commons.settings.firstPacketId());
    }

    /**
     * Takes the workspace's inbound datagram. Nothing changes before it is authenticated.
     *
     * @throws ProtocolViolation if it is authentic and breaks the rules
     */
    Intake onPacket(boolean prompt, long nowNanos) {
        long id = workspace.header.packetId(
                window.isEmpty() ? session.commons.settings.firstPacketId() - 1 : window.newest());
        if (window.check(id).isDuplicate()) {
            session.counters.add(Counters.DUPLICATES, 1);
            return Intake.DUPLICATE;
        }
        WireReader in = workspace.open(opener, id);
        if (in == null) {
            return Intake.INVALID;
        }
        newest = window.record(id) != Arrival.LATE;
        int sizeBytes = workspace.inbound.limit();
        session.counters.add(Counters.PACKETS_RECEIVED, 1);
        session.counters.add(Counters.BYTES_RECEIVED, sizeBytes);
        close = null;
        closeAcked = false;
        traffic = false;
        responded = false;
        hadAck = false;
        workspace.message.beginPacket();
        boolean eliciting = false;
        while (in.hasMore()) {
            eliciting |= readFrame(in, id, prompt, nowNanos);
        }
        if (!path.peerClock().isKnown()) {
            throw new ProtocolViolation("the first packet has no clock frame");
        }
        // A close carries an ack, which must not vouch for messages that were only passed over.
        if (!session.termination.hasEnded()) {
            outbound.acks.onPacket(id, sizeBytes, eliciting, outbound.detector.nextPacketId(), nowNanos);
        }
        return Intake.ACCEPTED;
    }

    /** Returns whether the frame asks for an ack. Once the connection has ended, most are only passed over. */
    private boolean readFrame(WireReader in, long packetId, boolean prompt, long nowNanos) {
        int type = in.readByte();
        boolean live = !session.termination.hasEnded();
        if (FrameType.isMessage(type)) {
            workspace.message.read(type, in);
            if (live) {
                noteTraffic(workspace.message.stream());
                session.inbox.onMessage(workspace.message, in.array(), nowNanos);
            }
            return true;
        }
        if (FrameType.isAck(type)) {
            // An ack of a few bytes may cost a walk over every packet in flight.
            if (hadAck) {
                throw new ProtocolViolation("a packet has a second ack");
            }
            hadAck = true;
            workspace.ack.read(type, in);
            if (live) {
                onAck(packetId, prompt, nowNanos);
            }
            return false;
        }
        switch (type) {
            case FrameType.PING -> {}
            case FrameType.FLOOR -> {
                workspace.floor.read(in);
                if (live) {
                    noteTraffic(workspace.floor.stream());
                    session.inbox.onFloor(workspace.floor);
                }
            }
            case FrameType.RECEIPT -> {
                workspace.receipt.read(in);
                outbound.settlement.onReceipt(workspace.receipt);
            }
            case FrameType.CLOSE -> close = CloseFrame.read(in);
            case FrameType.CLOSE_ACK -> closeAcked = true;
            case FrameType.CHALLENGE -> outbound.respond(in.readFixed(8));
            case FrameType.RESPONSE -> {
                response = in.readFixed(8);
                responded = true;
            }
            case FrameType.CLOCK ->
                path.peerClock().onClock(in.readFixed(8), path.rtt().smoothedNanos(), nowNanos);
            default -> throw new ProtocolViolation("there is no frame of type " + type);
        }
        return type == FrameType.PING || type == FrameType.FLOOR || type == FrameType.RECEIPT;
    }

    private void onAck(long packetId, boolean prompt, long nowNanos) {
        outbound.detector.onAck(workspace.ack, prompt, nowNanos);
        if (packetId > newestAckPacketId) {
            newestAckPacketId = packetId;
            outbound.settlement.onPeerBacklog(workspace.ack.backlogUnits());
        }
        outbound.settlement.afterAck();
    }

    private void noteTraffic(int stream) {
        if (stream != StreamId.JOIN) {
            if (session.inbound && !session.joining.isAdmitted()) {
                throw new ProtocolViolation("a client sent a message before it was let in");
            }
            traffic = true;
        }
    }
}
