package dev.windlass.reliability.session;

import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.support.Flight;
import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.wire.CloseFrame;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a connection ends: gracefully, once what was queued has been delivered, or at once. */
final class Termination {
    private final Session session;
    private @Nullable Ending asked;
    private @Nullable Ending ending;
    private long lingerEndNanos = Nanos.NEVER;
    private long reliableDoneNanos = Nanos.NEVER;

    Termination(Session session) {
        this.session = session;
    }

    /** Returns whether it is neither closing nor ended. */
    boolean isOpen() {
        return asked == null && ending == null;
    }

    boolean hasEnded() {
        return ending != null;
    }

    /** Returns the ending once the program may hear of it. A graceful close waits until the peer has been told. */
    @Nullable
    Ending reportable() {
        boolean graceful = ending != null && ending.reason() == DisconnectReason.CLOSED && !ending.byPeer();
        return graceful && !session.isFinished() ? null : ending;
    }

    /** Starts a graceful close. A client that was never let in is turned away. */
    void close(Ending why, long lingerNanos) {
        session.inbox.queue().refuse();
        lingerEndNanos = Math.min(lingerEndNanos, session.commons.clock.getAsLong() + lingerNanos);
        if (session.inbound && !session.joining.isAdmitted()) {
            end(Ending.shuttingDown());
        } else if (isOpen()) {
            asked = why;
            session.state = ConnectionState.CLOSING;
            session.joining.releaseSlot();
        }
        session.touch();
    }

    /** Returns when a graceful close stops waiting. Receipts and unreliable messages count only while the peer answers. */
    long deadlineNanos(long nowNanos) {
        SecureLink link = session.link;
        if (asked == null || ending != null) {
            return Nanos.NEVER;
        } else if (session.outbox.unconfirmedMessages() > 0) {
            return lingerEndNanos;
        } else if (link == null || session.outbox.isDrained()) {
            return nowNanos;
        }
        reliableDoneNanos = Math.min(reliableDoneNanos, nowNanos);
        return Math.min(
                lingerEndNanos, Math.max(reliableDoneNanos, link.liveness.heardNanos()) + 3 * link.resendNanos());
    }

    /** Ends a graceful close that has nothing more to wait for, and returns whether it did. */
    boolean finishIfDue(long nowNanos) {
        boolean due = nowNanos >= deadlineNanos(nowNanos);
        if (due) {
            cutShort();
        }
        return due;
    }

    void cutShort() {
        if (asked != null) {
            end(asked);
        }
    }

    void onPeerClose(CloseFrame close) {
        end(asked != null && close.reason() == DisconnectReason.CLOSED ? asked : Ending.fromPeer(close));
        Objects.requireNonNull(session.link).skipFarewell();
    }

    void end(Ending why) {
        if (ending != null) {
            return;
        }
        ending = why.withUnconfirmed(session.outbox.unconfirmedMessages());
        session.dialing = null;
        session.joining.releaseSlot();
        session.joining.stopWaiting();
        session.outbox.discardAll();
        session.inbox.discardIncomplete();
        if (!session.joining.isAdmitted()) {
            session.inbox.queue().refuse();
        }
        if (session.link != null && !why.byPeer()) {
            session.link.sayFarewell(why.toFrame());
        }
        session.commons.roster.countEnding(why.reason());
        Flight.disconnected(session.id, session.address, why.reason().name(), why.detail());
        session.touch();
    }

    /** Gives up all memory at once, even messages that were acknowledged and wait for the listener. */
    void shed() {
        Ending why = Ending.outOfMemory(session.commons.settings.memoryLimit());
        if (ending != null && !session.inbox.queue().isEmpty()) {
            ending = why.withUnconfirmed(ending.unconfirmedMessages());
        }
        session.inbox.queue().refuse();
        end(why);
        session.memory.close();
    }
}
