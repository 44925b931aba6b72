package dev.windlass.reliability.channel;

import dev.windlass.reliability.wire.Limits;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Flow control, on the sending side. What the peer holds is either unacknowledged here or in the backlog that its newest
 * ack reported, so their sum is kept under its credit. No running total is exchanged, so none can drift or be lost.
 */
final class SendCredit {
    private static final int QUIET_STREAM_BYTES = 4096;

    /** Streams take freed credit in turn, or a large message would starve behind a run of smaller ones. */
    private final ArrayDeque<SendStream> waiting = new ArrayDeque<>(2);

    private long creditBytes;
    private long outstandingBytes;
    private long peerBacklogBytes;

    void grant(int bytes) {
        creditBytes = bytes;
    }

    void onPeerBacklog(int units) {
        peerBacklogBytes = (long) units * Limits.BACKLOG_UNIT_BYTES;
    }

    /** Reserves a message's whole size, so that interleaved large messages cannot deadlock. */
    @SuppressWarnings("ReferenceEquality")
    boolean tryReserve(SendStream stream, int costBytes) {
        long neededBytes = outstandingBytes + peerBacklogBytes + costBytes;
        SendStream first = firstWaiting();
        boolean itsTurn = first == null || first == stream || first.priority < stream.priority;
        boolean allowed = (itsTurn && neededBytes <= creditBytes - Limits.CREDIT_RESERVE_BYTES)
                || (stream.unsentCost <= QUIET_STREAM_BYTES && neededBytes <= creditBytes);
        if (allowed) {
            outstandingBytes += costBytes;
        }
        if (allowed == stream.awaitsCredit) {
            stream.awaitsCredit = !allowed;
            if (allowed) {
                waiting.remove(stream);
            } else {
                waiting.add(stream);
            }
        }
        return allowed;
    }

    void release(int costBytes) {
        outstandingBytes -= costBytes;
    }

    private @Nullable SendStream firstWaiting() {
        SendStream first = waiting.peek();
        while (first != null && first.head() == null) {
            waiting.remove().awaitsCredit = false;
            first = waiting.peek();
        }
        return first;
    }
}
