package dev.windlass.reliability.session;

import dev.windlass.reliability.channel.Counters;
import dev.windlass.reliability.channel.Inbox;
import dev.windlass.reliability.channel.Packer;
import dev.windlass.reliability.channel.Settlement;
import dev.windlass.reliability.handshake.Agreement;
import dev.windlass.reliability.recovery.AckQueue;
import dev.windlass.reliability.recovery.LossDetector;
import dev.windlass.reliability.recovery.Pacer;
import dev.windlass.reliability.recovery.PathEstimates;
import dev.windlass.reliability.recovery.Redundancy;
import dev.windlass.reliability.recovery.SentPacket;
import dev.windlass.reliability.support.Flight;
import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.wire.AckFrame;
import dev.windlass.reliability.wire.CloseFrame;
import dev.windlass.reliability.wire.FrameType;
import dev.windlass.reliability.wire.Limits;
import dev.windlass.reliability.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/** Decides whether a packet goes now and what is in it: acks and other control frames, messages, repeats. */
final class OutboundPath implements LossDetector.Outcomes {
    /** How much of an interactive stream may be in flight past a full window. */
    private static final int EXPRESS_BYTES = 3600;

    /** An end that only acks asks for an ack this often, which keeps its packet IDs short and its estimates fresh. */
    private static final int ASK_EVERY_PACKETS = 48;

    private static final long ASK_EVERY_NANOS = 100 * Nanos.MILLISECOND;

    final LossDetector detector;
    final AckQueue acks;
    final Packer packer;
    final Settlement settlement;

    private final Commons commons;
    private final long connectionId;
    private final Counters counters;
    private final PathEstimates path;
    private final Inbox inbox;
    private final Liveness liveness;
    private final PacketWriter writer;
    private final WireWriter out;
    private final Pacer pacer;
    private final Redundancy redundancy;
    private final int backlogStepUnits;
    private int toldBacklogUnits;
    private int packetsSinceAsking;
    private long receiptsDueNanos = Nanos.NEVER;
    private long lastNewNanos;
    private long lastSentNanos;
    private long askedNanos;
    private boolean pingWanted;
    private boolean responseOwed;
    private long response;
    private boolean waitsForPace;

    OutboundPath(Session session, Agreement agreement, PathEstimates path, Liveness liveness, long nowNanos) {
        this.commons = session.commons;
        this.connectionId = session.id;
        this.counters = session.counters;
        this.inbox = session.inbox;
        this.path = path;
        this.liveness = liveness;
        out = commons.workspace.plainOut;
        detector = new LossDetector(commons.settings.firstPacketId(), path, this, session.memory);
        writer = new PacketWriter(commons, agreement, detector, session.datagramBytes());
        acks = new AckQueue(path.cadence(), session.datagramBytes());
        packer = new Packer(
                session.outbox, commons.workspace.message, out, PacketWriter.maxWholeBytes(session.datagramBytes()));
        settlement = new Settlement(session.outbox, inbox.owedReceipts());
        pacer = new Pacer(path.congestion(), nowNanos);
        redundancy = new Redundancy(path, commons.settings.redundancyLimit());
        backlogStepUnits = Math.max(1, commons.settings.creditBytes() / 16 / Limits.BACKLOG_UNIT_BYTES);
    }

    void ping() {
        pingWanted = true;
    }

    void respond(long challenge) {
        responseOwed = true;
        response = challenge;
    }

    /** Returns whether the program has freed enough credit to tell the peer at once. */
    boolean hasFreedCredit() {
        if (toldBacklogUnits == 0) {
            return false;
        }
        int units = inbox.backlogUnits();
        return units == 0 || toldBacklogUnits - units >= backlogStepUnits;
    }

    /** Seals the next packet into the outbound buffer, if one is due. */
    boolean poll(long nowNanos) {
        boolean work = packer.hasWork();
        boolean windowOpen = detector.inFlightBytes() < path.congestion().windowBytes();
        redundancy.update(nowNanos);
        boolean flowing = windowOpen && (!work || pacer.isReady(nowNanos));
        packer.setCopies(flowing ? redundancy.copies() : 1);
        waitsForPace = work && windowOpen && !flowing;

        boolean probe = detector.wantsProbe();
        boolean express =
                work && !flowing && !probe && detector.expressBytes() < EXPRESS_BYTES && packer.hasSparseWork();
        boolean messages = work && (flowing || probe || express);
        pingWanted |= liveness.pollPing(nowNanos) || hasFreedCredit();
        boolean control = isControlDue(nowNanos) || (probe && !work);
        boolean repeats = packer.canRepeat(nowNanos)
                && (nowNanos - lastNewNanos < Nanos.MILLISECOND || nowNanos >= repeatAtNanos());
        if ((messages || control || repeats) && write(control, messages, express, nowNanos)) {
            return true;
        }
        pacer.onStop(work && !flowing, nowNanos);
        // A probe whose messages turned out to be acknowledged or held goes as a ping.
        return probe && write(true, false, false, nowNanos);
    }

    int challengeBytes() {
        return writer.datagramBytes(FrameType.WORD_FRAME_BYTES);
    }

    void writeChallenge(long token, long nowNanos) {
        SentPacket packet = writer.begin(nowNanos);
        FrameType.writeWord(out, FrameType.CHALLENGE, token);
        writer.seal(packet, false, false, nowNanos);
    }

    /** Writes a close, or with null the answer to one, and what the peer can still use: an ack and receipts. */
    void writeLast(@Nullable CloseFrame close, long nowNanos) {
        SentPacket packet = writer.begin(nowNanos);
        if (close == null) {
            out.writeByte(FrameType.CLOSE_ACK);
        } else {
            close.write(out);
        }
        int beforeAck = out.position();
        if (writeAck(false, nowNanos) && out.room() < 0) {
            out.rewind(beforeAck);
        }
        inbox.owedReceipts().write(out, packet);
        settlement.onLost(packet); // No ack will come, so the next copy carries the same receipts.
        writer.seal(packet, false, false, nowNanos);
    }

    long deadlineNanos() {
        long deadlineNanos = Math.min(Math.min(detector.deadlineNanos(), acks.dueNanos()), receiptsDueNanos);
        deadlineNanos = Math.min(deadlineNanos, Math.min(repeatAtNanos(), liveness.pingAtNanos()));
        return waitsForPace ? Math.min(deadlineNanos, pacer.readyAtNanos()) : deadlineNanos;
    }

    @Override
    public void onAcked(SentPacket packet) {
        acks.onAcked(packet);
        settlement.onAcked(packet);
    }

    @Override
    public void onLost(SentPacket packet) {
        counters.add(Counters.PACKETS_LOST, 1);
        Flight.lost(connectionId, packet.id(), path.loss().rate());
        settlement.onLost(packet);
    }

    @Override
    public boolean onOverdue(SentPacket packet) {
        return settlement.requeue(packet);
    }

    @Override
    public void onStalled(long lengthNanos) {
        Flight.stalled(connectionId, "no ack", lengthNanos);
    }

    private boolean isControlDue(long nowNanos) {
        if (inbox.owedReceipts().isEmpty()) {
            receiptsDueNanos = Nanos.NEVER;
        } else if (receiptsDueNanos == Nanos.NEVER) {
            receiptsDueNanos = acks.companyNanos(nowNanos);
        }
        return pingWanted
                || responseOwed
                || nowNanos >= Math.min(acks.dueNanos(), receiptsDueNanos)
                || packer.hasUrgentFloor();
    }

    private long repeatAtNanos() {
        long oldestNanos = packer.oldestRepeatNanos();
        return oldestNanos == Nanos.NEVER
                ? Nanos.NEVER
                : Math.max(redundancy.repeatAtNanos(oldestNanos), oldestNanos + Packer.REPEAT_GAP_NANOS);
    }

    /** Returns false if there turned out to be nothing to say. */
    private boolean write(boolean control, boolean messages, boolean express, long nowNanos) {
        SentPacket packet = writer.begin(nowNanos);
        int start = out.position();
        boolean acking = (control || acks.isWorthSending()) && writeAck(!messages, nowNanos);
        if (responseOwed) {
            responseOwed = false;
            FrameType.writeWord(out, FrameType.RESPONSE, response);
        }
        int body = out.position();
        if (pingWanted) {
            pingWanted = false;
            out.writeByte(FrameType.PING);
        }
        if (control) {
            writeControl(packet);
        }
        writeMessages(packet, messages, express, nowNanos);
        if (!control && out.position() == body && acking) {
            // What is next may need the whole packet. The ack was not due, so it gives way.
            out.rewind(start);
            body = start;
            acking = false;
            writeMessages(packet, messages, express, nowNanos);
        }
        if (!control) {
            if (out.position() == body) {
                return false;
            }
            writeControl(packet);
        }
        if (out.position() == body && needsAck(nowNanos)) {
            out.writeByte(FrameType.PING);
        }
        if (out.position() == start) {
            return false;
        }
        finish(packet, acking, out.position() > body, express, nowNanos);
        return true;
    }

    private void writeMessages(SentPacket packet, boolean messages, boolean express, long nowNanos) {
        if (messages && packer.writeMessages(packet, express, nowNanos)) {
            path.cadence().onSend(nowNanos);
            lastNewNanos = nowNanos;
        }
        int before = out.position();
        packer.writeRepeats(packet, nowNanos);
        if (out.position() > before) {
            boolean alone = lastNewNanos != nowNanos;
            redundancy.onSpent(out.position() - before + (alone ? writer.datagramBytes(before) : 0));
        }
    }

    private void writeControl(SentPacket packet) {
        packer.writeFloors(packet);
        inbox.owedReceipts().write(out, packet);
    }

    private boolean needsAck(long nowNanos) {
        // On an idle connection the question would cost a packet of its own.
        boolean busy = nowNanos - lastSentNanos < ASK_EVERY_NANOS;
        boolean due = packetsSinceAsking >= ASK_EVERY_PACKETS || (busy && nowNanos - askedNanos >= ASK_EVERY_NANOS);
        return detector.wantsProbe() || (due && detector.inFlightBytes() == 0);
    }

    /** The poll gap costs bytes, so it goes only where there are some to spare or they are spent already. */
    private boolean writeAck(boolean alone, long nowNanos) {
        if (!acks.canAck()) {
            return false;
        }
        AckFrame frame = commons.workspace.ack;
        acks.fill(frame, nowNanos, commons.clock.toOuter(nowNanos), inbox.backlogUnits());
        if (alone || frame.isExtended()) {
            frame.setPollGap(commons.pollGap.nanos());
        }
        frame.write(out);
        return true;
    }

    private void finish(SentPacket packet, boolean acking, boolean eliciting, boolean express, long nowNanos) {
        if (acking) {
            int units = commons.workspace.ack.backlogUnits();
            acks.onSent(packet, units < toldBacklogUnits, nowNanos);
            toldBacklogUnits = units;
        }
        int sizeBytes = writer.seal(packet, eliciting, express, nowNanos);
        packetsSinceAsking = eliciting ? 0 : packetsSinceAsking + 1;
        lastSentNanos = nowNanos;
        if (eliciting) {
            askedNanos = nowNanos;
            liveness.onAckAskedFor(nowNanos);
            pacer.onSent(sizeBytes);
        }
    }
}
