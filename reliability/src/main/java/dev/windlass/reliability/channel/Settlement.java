package dev.windlass.reliability.channel;

import dev.windlass.reliability.Receipt;
import dev.windlass.reliability.recovery.SentPacket;
import dev.windlass.reliability.wire.ProtocolViolation;
import dev.windlass.reliability.wire.ReceiptFrame;

/** Applies the fate of a packet to the messages, floors and receipts that it carried. */
public final class Settlement {
    private final Outbox outbox;
    private final OwedReceipts owedReceipts;

    public Settlement(Outbox outbox, OwedReceipts owedReceipts) {
        this.outbox = outbox;
        this.owedReceipts = owedReceipts;
    }

    public void onAcked(SentPacket packet) {
        for (int note = 0; note < packet.notes(); note++) {
            int kind = Note.kind(packet.subject(note));
            long number = packet.number(note);
            long detail = packet.detail(note);
            if (kind == Note.RECEIPT) {
                owedReceipts.onAcked();
                continue;
            }
            SendStream stream = outbox.stream(Note.stream(packet.subject(note)));
            if (kind == Note.WHOLE) {
                for (long each = number; each < number + detail; each++) {
                    OutMessage message = stream.window.get(each);
                    if (message != null) {
                        outbox.finish(stream, message);
                    }
                }
            } else if (kind == Note.FRAGMENT) {
                OutMessage message = stream.window.get(number);
                if (message != null && message.onFragmentAcked(Note.index(detail), Note.length(detail))) {
                    outbox.finish(stream, message);
                }
            } else if (kind == Note.FLOOR) {
                outbox.onFloorAcked(stream, number);
            }
        }
    }

    /** Takes the backlog from the peer's newest ack. */
    public void onPeerBacklog(int units) {
        outbox.credit.onPeerBacklog(units);
    }

    /** Lets streams that waited for credit try again. */
    public void afterAck() {
        outbox.scheduler.unparkAll();
    }

    public void onLost(SentPacket packet) {
        requeue(packet);
        for (int note = 0; note < packet.notes(); note++) {
            int kind = Note.kind(packet.subject(note));
            int stream = Note.stream(packet.subject(note));
            if (kind == Note.UNRELIABLE) {
                outbox.receipts().settle(outbox.stream(stream), packet.number(note), Receipt.UNCONFIRMED);
            } else if (kind == Note.FLOOR) {
                outbox.floors.onChanged(outbox.stream(stream));
            } else if (kind == Note.RECEIPT) {
                owedReceipts.onLost(packet.number(note), packet.detail(note));
            }
        }
    }

    /** Queues a packet's reliable messages to be sent again, and returns whether it had any that still need it. */
    public boolean requeue(SentPacket packet) {
        boolean any = false;
        for (int note = 0; note < packet.notes(); note++) {
            int kind = Note.kind(packet.subject(note));
            if (kind == Note.WHOLE || kind == Note.FRAGMENT) {
                SendStream stream = outbox.stream(Note.stream(packet.subject(note)));
                any |= kind == Note.WHOLE
                        ? requeueRun(stream, packet.number(note), packet.detail(note), packet.id())
                        : requeueFragment(stream, packet.number(note), packet.detail(note));
                outbox.scheduler.activate(stream);
            }
        }
        return any;
    }

    public void onReceipt(ReceiptFrame frame) {
        SendStream stream = outbox.find(frame.stream());
        if (stream == null || frame.first() + frame.count() > stream.nextNumber) {
            throw new ProtocolViolation("a receipt names a message that was never sent");
        }
        for (int i = 0; i < frame.count(); i++) {
            outbox.receipts().settle(stream, frame.first() + i, frame.receipt());
        }
    }

    private static boolean requeueRun(SendStream stream, long first, long count, long packetId) {
        boolean any = false;
        for (long number = first; number < first + count; number++) {
            OutMessage message = stream.window.get(number);
            // While a later copy is in flight, that one decides.
            if (message != null && message.lastPacketId == packetId && !message.awaitingResend) {
                message.awaitingResend = true;
                stream.resends.add(number, Note.WHOLE_PIECE);
                any = true;
            }
        }
        return any;
    }

    private static boolean requeueFragment(SendStream stream, long number, long piece) {
        OutMessage message = stream.window.get(number);
        boolean needed = message != null && !message.isAcked(Note.index(piece));
        if (needed) {
            stream.resends.add(number, piece);
        }
        return needed;
    }
}
