package dev.windlass.reliability.session;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.ConnectionStats;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.ServerKey;
import dev.windlass.reliability.channel.Outgoing;
import dev.windlass.reliability.support.Addresses;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The program's view of a session. It takes the lock for each call. */
final class ConnectionHandle implements Connection {
    private final Session session;
    private final Commons commons;
    private volatile @Nullable Object attachment;

    ConnectionHandle(Session session) {
        this.session = session;
        this.commons = session.commons;
    }

    @Override
    public boolean send(Channel channel, ByteBuffer payload) {
        return sendPlain(channel, payload, false);
    }

    @Override
    public boolean send(Channel channel, byte[] payload) {
        return sendPlain(channel, payload, false);
    }

    @Override
    public boolean trySend(Channel channel, ByteBuffer payload) {
        return sendPlain(channel, payload, true);
    }

    @Override
    public boolean trySend(Channel channel, byte[] payload) {
        return sendPlain(channel, payload, true);
    }

    @Override
    public boolean sendLatest(Channel channel, long key, ByteBuffer payload) {
        synchronized (commons.lock) {
            return queue(commons.outgoing.of(channel, payload).keyed(key), false);
        }
    }

    @Override
    public boolean sendLatest(Channel channel, long key, byte[] payload) {
        synchronized (commons.lock) {
            return queue(commons.outgoing.of(channel, payload).keyed(key), false);
        }
    }

    @Override
    public boolean sendTracked(Channel channel, ByteBuffer payload, long tag) {
        synchronized (commons.lock) {
            return queue(commons.outgoing.of(channel, payload).tagged(tag), false);
        }
    }

    @Override
    public boolean sendTracked(Channel channel, byte[] payload, long tag) {
        synchronized (commons.lock) {
            return queue(commons.outgoing.of(channel, payload).tagged(tag), false);
        }
    }

    private boolean sendPlain(Channel channel, ByteBuffer payload, boolean onlyWithRoom) {
        int sizeBytes = payload.remaining();
        synchronized (commons.lock) {
            int at = follow(channel, sizeBytes, onlyWithRoom);
            if (at < 0) {
                return queue(commons.outgoing.of(channel, payload), onlyWithRoom);
            }
            payload.get(payload.position(), session.sendQueue.bundle(), at, sizeBytes);
            return true;
        }
    }

    private boolean sendPlain(Channel channel, byte[] payload, boolean onlyWithRoom) {
        synchronized (commons.lock) {
            int at = follow(channel, payload.length, onlyWithRoom);
            if (at < 0) {
                return queue(commons.outgoing.of(channel, payload), onlyWithRoom);
            }
            System.arraycopy(payload, 0, session.sendQueue.bundle(), at, payload.length);
            return true;
        }
    }

    private int follow(Channel channel, int sizeBytes, boolean onlyWithRoom) {
        return session.termination.isOpen()
                ? session.sendQueue.follow(channel, sizeBytes, onlyWithRoom, commons.agenda.messageEpoch())
                : -1;
    }

    private boolean queue(Outgoing send, boolean onlyWithRoom) {
        try {
            if (!session.termination.isOpen()) {
                return false;
            }
            session.sendQueue.checkSize(send);
            if (onlyWithRoom && !session.sendQueue.hasRoom(send)) {
                return false;
            }
            if (!session.sendQueue.add(send, commons.agenda.messageEpoch())) {
                session.end(Ending.sendQueueFull(commons.settings.sendQueueLimit()));
                return false;
            }
        } finally {
            send.clear();
        }
        commons.roster.enforceMemoryLimit();
        commons.agenda.onMessageQueued(session);
        if (!session.outbox.receipts().isEmpty()) {
            session.callbacks.announce();
        }
        return true;
    }

    @Override
    public long queuedBytes(Channel channel) {
        synchronized (commons.lock) {
            return session.outbox.queuedBytes(channel);
        }
    }

    @Override
    public void close(int code, String detail) {
        Ending asked = Ending.of(DisconnectReason.CLOSED, code, detail);
        synchronized (commons.lock) {
            session.close(asked, commons.settings.linger().toNanos());
        }
    }

    @Override
    public void abort(int code, String detail) {
        Ending asked = Ending.of(DisconnectReason.ABORTED, code, detail);
        synchronized (commons.lock) {
            session.inbox.queue().refuse();
            session.end(asked);
        }
    }

    @Override
    public ConnectionState state() {
        return session.state;
    }

    @Override
    public long id() {
        return session.id;
    }

    @Override
    public boolean isInbound() {
        return session.inbound;
    }

    @Override
    public SocketAddress remoteAddress() {
        return session.address;
    }

    @Override
    public Optional<ServerKey> serverKey() {
        synchronized (commons.lock) {
            return Optional.ofNullable(session.serverKey);
        }
    }

    @Override
    public void attach(@Nullable Object attachment) {
        this.attachment = attachment;
    }

    @Override
    public @Nullable Object attachment() {
        return attachment;
    }

    @Override
    public int maxMessageSize() {
        synchronized (commons.lock) {
            return session.sendQueue.maxMessageSize();
        }
    }

    @Override
    public int maxUnfragmentedSize() {
        synchronized (commons.lock) {
            return PacketWriter.maxWholeBytes(session.datagramBytes());
        }
    }

    @Override
    public long peerNanoTime() {
        synchronized (commons.lock) {
            if (session.link == null || !session.link.path.peerClock().isKnown()) {
                throw new IllegalStateException(
                        "the peer's clock is not known before it answers; wait for onConnected");
            }
            return session.link.path.peerClock().read(commons.clock.getAsLong());
        }
    }

    @Override
    public ConnectionStats stats() {
        return new SessionStats(session);
    }

    @Override
    public String toString() {
        return "Connection[" + session.id + (session.inbound ? " from " : " to ") + Addresses.describe(session.address)
                + "]";
    }
}
