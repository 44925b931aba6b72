package dev.windlass.reliability.channel;

import dev.windlass.reliability.DropCause;
import dev.windlass.reliability.recovery.SentPacket;
import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.support.PairQueue;
import dev.windlass.reliability.wire.MessageFrame;
import dev.windlass.reliability.wire.StreamId;
import dev.windlass.reliability.wire.WireWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills packets with messages, in the scheduler's order: resends first, then new ones, then repeats. */
public final class Packer {
    /** A fragment starts only where this much of it fits. */
    private static final int LEAST_FRAGMENT_BYTES = 128;

    /** A stream with no more than this unsent is interactive, not bulk. */
    private static final int SPARSE_BYTES = 1200;

    /** A stream with more than this unsent is a download, whose messages are not worth repeating. */
    private static final int BULK_BYTES = 16 * 1024;

    private static final int MOST_REPEATING = 2048;

    /** Copies closer together than this tend to share their fate. */
    public static final long REPEAT_GAP_NANOS = 4 * Nanos.MILLISECOND;

    private final Outbox outbox;
    private final MessageFrame frame;
    private final WireWriter out;
    private final int maxWholeBytes;

    /** Pairs of a stream and a number, least recently sent first. */
    private final PairQueue repeating = new PairQueue();

    private boolean admitted;
    private long flushEpoch = Long.MAX_VALUE;
    private int copies = 1;
    private boolean wroteNew;

    public Packer(Outbox outbox, MessageFrame frame, WireWriter out, int maxWholeBytes) {
        this.outbox = outbox;
        this.frame = frame;
        this.out = out;
        this.maxWholeBytes = maxWholeBytes;
    }

    /** Lets the program's messages go, now that the server has accepted the join request. */
    public void onAdmitted() {
        admitted = true;
        outbox.scheduler.unparkAll();
    }

    /** Lets messages go that were queued before this epoch. */
    public void setFlushEpoch(long epoch) {
        if (epoch != flushEpoch) {
            flushEpoch = epoch;
            outbox.scheduler.unparkAll();
        }
    }

    public boolean hasWork() {
        return outbox.scheduler.next() != null;
    }

    /** Returns whether an interactive stream is waiting, which may pass a full window. */
    public boolean hasSparseWork() {
        return outbox.scheduler.nextSparse(SPARSE_BYTES) != null;
    }

    public boolean hasUrgentFloor() {
        return outbox.floors.isUrgent();
    }

    public void writeFloors(SentPacket packet) {
        outbox.floors.write(out, packet);
    }

    /** Sets how often a small reliable message is sent in all. */
    public void setCopies(int copies) {
        this.copies = copies;
        if (copies == 1) {
            repeating.clear();
        }
    }

    /** Writes messages while they fit, and returns whether any was new. */
    public boolean writeMessages(SentPacket packet, boolean sparseOnly, long nowNanos) {
        wroteNew = false;
        while (true) {
            SendStream stream = sparseOnly ? outbox.scheduler.nextSparse(SPARSE_BYTES) : outbox.scheduler.next();
            if (stream == null) {
                return wroteNew;
            }
            int before = out.position();
            boolean fitted =
                    stream.resends.isEmpty() ? writeNew(stream, packet, nowNanos) : resend(stream, packet, nowNanos);
            if (!fitted) {
                return wroteNew;
            }
            stream.deficitBytes -= sparseOnly ? 0 : out.position() - before;
        }
    }

    /** Returns when the message that is next to be repeated was last sent, or {@code NEVER}. */
    public long oldestRepeatNanos() {
        OutMessage message = nextRepeat();
        return message == null ? Nanos.NEVER : message.lastSentNanos;
    }

    public boolean canRepeat(long nowNanos) {
        return oldestRepeatNanos() <= nowNanos - REPEAT_GAP_NANOS;
    }

    /** Writes further copies of unacknowledged messages while they fit. */
    public void writeRepeats(SentPacket packet, long nowNanos) {
        for (OutMessage message = nextRepeat(); message != null; message = nextRepeat()) {
            if (message.lastSentNanos > nowNanos - REPEAT_GAP_NANOS
                    || !fits(message, message.number, 0, message.size)) {
                return;
            }
            repeating.remove();
            message.copies++;
            writeWhole(message, packet, nowNanos);
            outbox.holdings.counters().add(Counters.REPEATS, 1 + message.followers);
            repeatLater(message);
        }
    }

    public void trim() {
        repeating.trim();
    }

    /** Returns false if the packet is too full; true if it wrote something, or found that it must wait. */
    private boolean writeNew(SendStream stream, SentPacket packet, long nowNanos) {
        OutMessage message = Objects.requireNonNull(stream.head());
        long number = message.isStarted() ? message.number : stream.nextNumber;
        boolean whole = message.size <= maxWholeBytes && !message.isStarted();
        if (whole && isBulk(stream) && stream.reliable && !StreamId.isLatest(stream.id) && message.followers == 0) {
            whole = fits(message, number, 0, message.size); // A download is cut wherever that fills the packet.
        }
        int leftBytes = message.size - message.sentBytes;
        if (!fits(message, number, message.sentBytes, whole ? leftBytes : Math.min(leftBytes, LEAST_FRAGMENT_BYTES))) {
            return false;
        }
        if (!message.isStarted()) {
            if (!mayStart(stream, message)) {
                outbox.scheduler.park(stream);
                return true;
            }
            outbox.start(stream, message);
            wroteNew = true;
        }
        if (whole) {
            writeWhole(message, packet, nowNanos);
            message.sentBytes = message.size;
        } else {
            // The bounds stay the same in every resend, which any packet must have room for.
            int mostBytes = Math.min(leftBytes, Math.min(out.room(), message.size - 1));
            int length = Math.min(mostBytes, out.room() - frame.overhead(message.sentBytes, mostBytes));
            writeFragment(message, Note.piece(message.fragments++, message.sentBytes, length), packet);
            message.sentBytes += length;
        }
        if (message.sentBytes == message.size) {
            onAllSent(stream, message, whole);
        }
        return true;
    }

    private boolean mayStart(SendStream stream, OutMessage message) {
        if ((!admitted && stream.id != StreamId.JOIN) || message.flushEpoch >= flushEpoch) {
            return false;
        }
        if (!stream.reliable) {
            return true;
        }
        boolean waited = stream.awaitsCredit;
        if (!stream.window.hasRoomFor(message) || !outbox.credit.tryReserve(stream, message.creditCost())) {
            return false;
        }
        if (waited) {
            outbox.scheduler.unparkAll(); // It is the next stream's turn.
        }
        return true;
    }

    private void onAllSent(SendStream stream, OutMessage message, boolean whole) {
        if (!stream.reliable) {
            outbox.free(stream, message);
            return;
        }
        stream.unlink(message);
        if (whole) {
            message.copies = 1;
            repeatLater(message);
        }
    }

    private boolean resend(SendStream stream, SentPacket packet, long nowNanos) {
        OutMessage message = stream.window.get(stream.resends.first());
        long piece = stream.resends.second();
        boolean whole = piece == Note.WHOLE_PIECE;
        if (message != null && message.superseded) {
            outbox.giveUp(stream, message, DropCause.SUPERSEDED);
        } else if (message != null && (whole || !message.isAcked(Note.index(piece)))) {
            if (!fits(message, message.number, Note.offset(piece), whole ? message.size : Note.length(piece))) {
                return false;
            }
            if (whole) {
                message.awaitingResend = false;
                writeWhole(message, packet, nowNanos);
                message.copies = 1;
                repeatLater(message);
            } else {
                writeFragment(message, piece, packet);
            }
            outbox.holdings.counters().add(Counters.RESENDS, 1 + message.followers);
        }
        stream.resends.remove();
        return true;
    }

    private boolean fits(OutMessage message, long number, int offset, int length) {
        frame.describe(message.stream, number, message.key, message.tracked, message.size);
        return frame.overhead(offset, length) + length + message.followerFrameBytes <= out.room();
    }

    private void writeWhole(OutMessage message, SentPacket packet, long nowNanos) {
        frame.write(out, message.bytes, 0, message.size);
        if (message.followers > 0) {
            frame.writeFollowers(out, message.bytes, message.followerFrameBytes, message.followers);
        }
        if (StreamId.isReliable(message.stream)) {
            packet.noteRun(Note.subject(Note.WHOLE, message.stream), message.number);
            message.lastPacketId = packet.id();
            message.lastSentNanos = nowNanos;
        } else if (message.tracked) {
            packet.note(Note.subject(Note.UNRELIABLE, message.stream), message.number, 0);
        }
    }

    private void writeFragment(OutMessage message, long piece, SentPacket packet) {
        frame.write(out, message.bytes, Note.offset(piece), Note.length(piece));
        if (StreamId.isReliable(message.stream)) {
            packet.note(Note.subject(Note.FRAGMENT, message.stream), message.number, piece);
        } else if (message.tracked) {
            packet.note(Note.subject(Note.UNRELIABLE, message.stream), message.number, 0);
        }
    }

    private static boolean isBulk(SendStream stream) {
        return stream.unsentCost > BULK_BYTES;
    }

    private void repeatLater(OutMessage message) {
        if (message.copies < copies && repeating.size() < MOST_REPEATING && !isBulk(outbox.stream(message.stream))) {
            repeating.add(message.stream, message.number);
        }
    }

    private @Nullable OutMessage nextRepeat() {
        for (; !repeating.isEmpty(); repeating.remove()) {
            OutMessage message = outbox.stream((int) repeating.first()).window.get(repeating.second());
            if (message != null && !message.superseded && !message.awaitingResend && message.copies < copies) {
                return message;
            }
        }
        return null;
    }
}
