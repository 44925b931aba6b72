package dev.windlass.reliability.session;

import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.support.Flight;
import dev.windlass.reliability.support.Nanos;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A connection from the end of its handshake until the server's program has let it in, and the slot that it then holds. */
final class Joining {
    private final Session session;
    private final Roster roster;
    private long endNanos = Nanos.NEVER;
    private boolean asked;
    private boolean admitted;
    private boolean holdsSlot;

    Joining(Session session) {
        this.session = session;
        roster = session.commons.roster;
    }

    /** Starts to wait: for as long as the server may think, and the time that it takes to ask it. */
    void begin(long joinTimeoutNanos, long nowNanos) {
        endNanos = nowNanos
                + joinTimeoutNanos
                + session.commons.settings.connectTimeout().toNanos();
        if (session.inbound) {
            roster.addJoining(session);
        }
    }

    boolean isAdmitted() {
        return admitted;
    }

    long deadlineNanos() {
        return endNanos;
    }

    void onPacket(InboundPath packet, long nowNanos) {
        byte[] payload = session.inbox.queue().pollJoin();
        if (session.inbound && payload != null) {
            asked = true;
            roster.addPendingJoins(1);
            session.callbacks.onJoinRequest(new PendingJoin(session, payload));
            endNanos = nowNanos + session.commons.settings.joinTimeout().toNanos();
        } else if (!session.inbound && !admitted) {
            // The acceptance may be lost and overtaken by what only an accepted client is sent.
            boolean closed = packet.close != null && packet.close.reason() == DisconnectReason.CLOSED;
            if (payload != null || packet.traffic || closed) {
                admit();
            }
        }
    }

    /** Answers the join request with yes, and returns whether the client is in. */
    boolean letIn(@Nullable Object attachment) {
        if (session.termination.hasEnded() || admitted) {
            return false;
        }
        holdsSlot = roster.takeSlot();
        if (!holdsSlot) {
            session.end(Ending.serverFull());
            return false;
        }
        session.handle.attach(attachment);
        session.sendQueue.addJoin(new byte[0]);
        admit();
        session.touch();
        return true;
    }

    /** Frees the slot at once when a close starts, so that a returning player can have it. */
    void releaseSlot() {
        if (holdsSlot) {
            holdsSlot = false;
            roster.releaseSlot();
        }
    }

    void stopWaiting() {
        endNanos = Nanos.NEVER;
        roster.removeJoining(session);
        if (asked) {
            asked = false;
            roster.addPendingJoins(-1);
        }
    }

    private void admit() {
        admitted = true;
        stopWaiting();
        Objects.requireNonNull(session.link).out.packer.onAdmitted();
        if (session.termination.isOpen()) {
            session.state = ConnectionState.CONNECTED;
            session.callbacks.onConnected();
            Flight.connected(session.id, session.address, session.inbound);
        }
    }
}
