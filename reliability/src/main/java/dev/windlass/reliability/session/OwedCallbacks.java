package dev.windlass.reliability.session;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.channel.InMessage;
import dev.windlass.reliability.channel.Receipts;
import org.jspecify.annotations.Nullable;

/** What one connection owes its program, in the order that is promised. Nothing is stored per event. */
final class OwedCallbacks {
    private final Session session;
    private @Nullable PendingJoin joinRequest;
    private boolean connected;
    private boolean requestGiven;
    private boolean seen;
    private boolean retired;

    OwedCallbacks(Session session) {
        this.session = session;
    }

    void onJoinRequest(PendingJoin request) {
        joinRequest = request;
    }

    void onConnected() {
        connected = true;
        seen = true;
    }

    /** The program has the connection, and so is owed an {@code onDisconnected}. */
    void onSeen() {
        seen = true;
    }

    /** Lists the connection for callbacks if it has any. */
    void announce() {
        boolean ended = session.termination.reportable() != null;
        if (ended) {
            session.state = ConnectionState.CLOSED;
            if (!seen && !requestGiven && !retired) {
                // A stranger is owed nothing, and must not pile up behind a stalled executor.
                retired = true;
                session.retire();
                session.commons.agenda.removeCallable(session);
            }
        }
        if (!retired
                && !session.listedCallable
                && (ended
                        || connected
                        || joinRequest != null
                        || !session.inbox.queue().isEmpty()
                        || !session.outbox.receipts().isEmpty()
                        || (session.termination.isOpen() && session.sendQueue.hasWritable()))) {
            session.commons.agenda.addCallable(session);
        }
    }

    /** Loads the next callback, and returns whether there was one. */
    boolean poll(Callback next) {
        PendingJoin request = joinRequest;
        joinRequest = null;
        if (request != null && !session.termination.hasEnded()) {
            requestGiven = true;
            return next.joinRequest(session, request);
        }
        if (connected) {
            connected = false;
            return next.connected(session);
        }
        Receipts receipts = session.outbox.receipts();
        if (!receipts.isEmpty()) {
            return next.receipt(session, receipts.nextTag(), receipts.poll());
        }
        // A flood of messages must not starve a sender that waits for room.
        Channel writable = session.termination.isOpen() ? session.sendQueue.pollWritable() : null;
        if (writable != null) {
            return next.writable(session, writable);
        }
        InMessage message = session.inbox.queue().poll();
        if (message != null) {
            return next.message(session, message);
        }
        Ending ending = session.termination.reportable();
        if (ending == null || retired) {
            return false;
        }
        retired = true;
        session.state = ConnectionState.CLOSED;
        session.retire();
        return seen && next.disconnected(session, ending);
    }
}
