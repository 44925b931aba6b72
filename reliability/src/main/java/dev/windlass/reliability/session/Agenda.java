package dev.windlass.reliability.session;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The connections that have something to do, so that a poll costs nothing for those that have not. */
public final class Agenda {
    private final ArrayDeque<Session> sendable = new ArrayDeque<>();
    private final ArrayDeque<Session> callable = new ArrayDeque<>();
    private final ArrayDeque<Session> held = new ArrayDeque<>();
    private final Runnable wakeUp;
    private boolean sleeping;
    private boolean holding;
    private long flushEpoch;

    Agenda(Runnable wakeUp) {
        this.wakeUp = wakeUp;
    }

    /** Says whether the I/O thread is about to wait, and so must be woken for new work. */
    public void setSleeping(boolean sleeping) {
        this.sleeping = sleeping;
    }

    public void wake() {
        if (sleeping) {
            sleeping = false;
            wakeUp.run();
        }
    }

    public void addSendable(Session session) {
        if (!session.listedSendable) {
            session.listedSendable = true;
            sendable.add(session);
            wake();
        }
    }

    public boolean hasSendable() {
        return !sendable.isEmpty();
    }

    public @Nullable Session pollSendable() {
        Session session = sendable.poll();
        if (session != null) {
            session.listedSendable = false;
        }
        return session;
    }

    public boolean hasCallable() {
        return !callable.isEmpty();
    }

    /** Loads the next callback. Connections take turns, so that one's backlog does not hold up the others. */
    public boolean pollCallback(Callback callback) {
        for (Session session = callable.peek(); session != null; session = callable.peek()) {
            if (session.callbacks.poll(callback)) {
                if (callable.size() > 1) {
                    callable.add(callable.remove());
                }
                return true;
            }
            callable.remove().listedCallable = false;
        }
        return false;
    }

    /** Makes new messages wait for {@link #flush} from now on. */
    public void holdUntilFlush() {
        holding = true;
    }

    public void flush() {
        flushEpoch++;
        for (Session session = held.poll(); session != null; session = held.poll()) {
            session.listedHeld = false;
            addSendable(session);
        }
    }

    long flushEpoch() {
        return flushEpoch;
    }

    /** Returns the epoch to stamp a new message with. */
    long messageEpoch() {
        return holding ? flushEpoch : Long.MIN_VALUE;
    }

    void onMessageQueued(Session session) {
        if (!holding) {
            addSendable(session);
        } else if (!session.listedHeld) {
            session.listedHeld = true;
            held.add(session);
        }
    }

    void removeCallable(Session session) {
        if (session.listedCallable) {
            session.listedCallable = false;
            callable.remove(session);
        }
    }

    void addCallable(Session session) {
        if (!session.listedCallable) {
            session.listedCallable = true;
            callable.add(session);
            wake();
        }
    }
}
