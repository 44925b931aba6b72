package dev.windlass.reliability.session;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Receipt;
import dev.windlass.reliability.channel.InMessage;
import dev.windlass.reliability.support.Log;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call to the listener: loaded under the lock, run outside it, and finished under it again. Reused. */
public final class Callback {
    /** Loans take turns, so that a message kept from an earlier callback nearly always fails in a later one too. */
    private static final int LOANS = 31;

    private enum Kind {
        JOIN_REQUEST,
        CONNECTED,
        MESSAGE,
        WRITABLE,
        RECEIPT,
        DISCONNECTED
    }

    private final Listener listener;
    private final LentMessage[] loans = new LentMessage[LOANS];
    private int nextLoan;
    private Kind kind = Kind.CONNECTED;
    private @Nullable Session session;
    private @Nullable Object subject;
    private long tag;

    public Callback(Commons commons) {
        listener = commons.settings.listener();
        Arrays.setAll(loans, i -> new LentMessage(commons.clock));
    }

    /** Calls the listener. Only an {@link Error} escapes. */
    public void run() {
        ConnectionHandle connection = Objects.requireNonNull(session).handle;
        Object what = Objects.requireNonNull(subject);
        try {
            switch (kind) {
                case MESSAGE -> lend(connection, (InMessage) what);
                case JOIN_REQUEST -> listener.onJoinRequest((PendingJoin) what);
                case CONNECTED -> listener.onConnected(connection);
                case WRITABLE -> listener.onWritable(connection, (Channel) what);
                case RECEIPT -> listener.onReceipt(connection, tag, (Receipt) what);
                case DISCONNECTED -> listener.onDisconnected(connection, (Ending) what);
            }
        } catch (Exception e) {
            if (what instanceof PendingJoin request) {
                request.onListenerFailed();
            }
            report(connection, e);
        }
    }

    /** Frees what the last call had on loan, and lets its receipt and its credit go to the peer. */
    public void finish() {
        Session owner = session;
        if (owner != null && subject instanceof InMessage message) {
            boolean tracked = owner.inbox.queue().onHandled(message);
            if (tracked || (owner.link != null && owner.link.out.hasFreedCredit())) {
                owner.commons.agenda.addSendable(owner);
            }
        }
        session = null;
        subject = null;
    }

    boolean joinRequest(Session owner, PendingJoin request) {
        return load(Kind.JOIN_REQUEST, owner, request);
    }

    boolean connected(Session owner) {
        return load(Kind.CONNECTED, owner, owner);
    }

    boolean message(Session owner, InMessage message) {
        return load(Kind.MESSAGE, owner, message);
    }

    boolean writable(Session owner, Channel channel) {
        return load(Kind.WRITABLE, owner, channel);
    }

    boolean receipt(Session owner, long messageTag, Receipt receipt) {
        tag = messageTag;
        return load(Kind.RECEIPT, owner, receipt);
    }

    boolean disconnected(Session owner, Ending ending) {
        return load(Kind.DISCONNECTED, owner, ending);
    }

    private boolean load(Kind next, Session owner, Object what) {
        kind = next;
        session = owner;
        subject = what;
        return true;
    }

    private void lend(Connection connection, InMessage message) {
        LentMessage loan = loans[nextLoan];
        nextLoan = nextLoan + 1 == LOANS ? 0 : nextLoan + 1;
        loan.begin(message);
        try {
            listener.onMessage(connection, loan);
        } finally {
            loan.end();
        }
    }

    private void report(Connection connection, Exception error) {
        try {
            listener.onError(connection, error);
        } catch (Exception e) {
            Log.LISTENER.warn("onError threw on " + connection + " while handling " + error, e);
        }
    }
}
