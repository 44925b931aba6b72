package dev.windlass.reliability.session;

import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.JoinRequest;
import dev.windlass.reliability.support.Addresses;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** The program's view of a client that waits to be let in. */
final class PendingJoin implements JoinRequest {
    private final Session session;
    private final byte[] payload;

    PendingJoin(Session session, byte[] payload) {
        this.session = session;
        this.payload = payload;
    }

    @Override
    public SocketAddress remoteAddress() {
        return session.address;
    }

    @Override
    public byte[] payload() {
        return payload.clone();
    }

    @Override
    public boolean accept(@Nullable Object attachment) {
        synchronized (session.commons.lock) {
            return session.joining.letIn(attachment);
        }
    }

    @Override
    public void reject(int code, String detail) {
        Ending rejected = Ending.of(DisconnectReason.REJECTED, code, detail);
        synchronized (session.commons.lock) {
            if (!session.joining.isAdmitted()) {
                session.end(rejected);
            }
        }
    }

    /** The listener threw. The client is not left waiting, and {@code onError} is about to show the connection. */
    void onListenerFailed() {
        synchronized (session.commons.lock) {
            session.callbacks.onSeen();
            reject(0, "the server failed to handle the join request; see its log");
        }
    }

    @Override
    public String toString() {
        return "JoinRequest[" + Addresses.describe(session.address) + "]";
    }
}
