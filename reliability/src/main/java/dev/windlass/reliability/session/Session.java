package dev.windlass.reliability.session;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.ServerKey;
import dev.windlass.reliability.channel.Counters;
import dev.windlass.reliability.channel.Holdings;
import dev.windlass.reliability.channel.Inbox;
import dev.windlass.reliability.channel.Outbox;
import dev.windlass.reliability.channel.SendQueue;
import dev.windlass.reliability.handshake.Agreement;
import dev.windlass.reliability.handshake.NoiseInitiator;
import dev.windlass.reliability.support.Log;
import dev.windlass.reliability.support.MemoryAccount;
import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.wire.ProtocolViolation;
import dev.windlass.reliability.wire.WireReader;
import java.net.SocketAddress;
import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A connection's life: dialling or joining, open, closing, ended. After it has ended it still tells the peer, and the
 * program still gets what had arrived; it is finished when the first is done and retired when the second is.
 */
public final class Session {
    private static final long TRIM_INTERVAL_NANOS = 2 * Nanos.SECOND;

    final Commons commons;
    final long id;
    final int localId;
    final boolean inbound;
    final Counters counters;
    final MemoryAccount memory;
    final Outbox outbox;
    final SendQueue sendQueue;
    final Inbox inbox;
    final OwedCallbacks callbacks;
    final Joining joining;
    final Termination termination;
    final RateMeter sendRate = new RateMeter();
    final ConnectionHandle handle;
    volatile ConnectionState state = ConnectionState.CONNECTING;
    volatile SocketAddress address;

    @Nullable
    Dialing dialing;

    @Nullable
    SecureLink link;

    @Nullable
    ServerKey serverKey;

    // The agenda's bookkeeping.
    boolean listedSendable;
    boolean listedCallable;
    boolean listedHeld;

    private byte[] resetToken = {};
    private int datagramBytes;
    private long trimAtNanos;

    private Session(Commons commons, int localId, boolean inbound, SocketAddress address) {
        Settings settings = commons.settings;
        this.commons = commons;
        this.localId = localId;
        this.inbound = inbound;
        this.address = address;
        datagramBytes = settings.maxDatagramSize();
        counters = new Counters(commons.totals);
        memory = new MemoryAccount(commons.memory);
        Holdings holdings = new Holdings(commons.buffers, memory, counters, settings.firstMessageNumber());
        outbox = new Outbox(holdings);
        sendQueue = new SendQueue(outbox, settings.sendQueueLimit(), commons.clock);
        inbox = new Inbox(holdings, settings.maxMessageSize(), settings.creditBytes());
        callbacks = new OwedCallbacks(this);
        joining = new Joining(this);
        termination = new Termination(this);
        handle = new ConnectionHandle(this);
        id = commons.roster.add(this);
    }

    /** Starts an outbound connection. It waits for {@link #onResolved}. */
    public static Session dial(
            Commons commons, int localId, SocketAddress address, NoiseInitiator noise, ConnectOptions options) {
        Session session = new Session(commons, localId, false, address);
        session.handle.attach(options.attachment());
        session.callbacks.onSeen();
        session.dialing = new Dialing(session, noise, options);
        session.touch();
        return session;
    }

    /** Starts an inbound connection, whose first sealed packet comes next. */
    public static Session accept(Commons commons, Agreement agreement, long nowNanos) {
        Session session = new Session(commons, agreement.localId(), true, agreement.address());
        session.establish(agreement, nowNanos);
        session.joining.begin(commons.settings.joinTimeout().toNanos(), nowNanos);
        return session;
    }

    public Connection connection() {
        return handle;
    }

    public int localId() {
        return localId;
    }

    /** Returns the token with which the server can reset this connection, or nothing. */
    public byte[] resetToken() {
        return resetToken;
    }

    /** Returns whether packets go to this address as a matter of course. */
    public boolean isSettledAt(SocketAddress peer) {
        return link != null && peer.equals(address);
    }

    public boolean hasEnded() {
        return termination.hasEnded();
    }

    /** Returns whether it will neither send nor take any more packets. */
    public boolean isFinished() {
        return termination.hasEnded() && (link == null || link.isQuiet());
    }

    public void onResolved(List<SocketAddress> addresses) {
        if (dialing != null) {
            dialing.onResolved(addresses);
            touch();
        }
    }

    /** Takes a server's answer to a hello. One that comes again after the first is a duplicate. */
    public void onHandshakePacket(PacketHeader header, WireReader body, long nowNanos) {
        if (dialing == null) {
            counters.add(Counters.DUPLICATES, 1);
            return;
        }
        dialing.onPacket(header, body, nowNanos);
        touch();
    }

    /** Takes the workspace's inbound datagram, and returns false if it is not authentic. */
    public boolean onSealedPacket(SocketAddress from, boolean prompt, long nowNanos) {
        SecureLink secure = link;
        if (secure == null) {
            return false;
        }
        if (commons.callbacksLag) {
            inbox.queue().allowFallingBehind();
        }
        try {
            Intake intake = secure.onPacket(from, prompt, nowNanos);
            if (intake != Intake.ACCEPTED) {
                return intake == Intake.DUPLICATE;
            }
            if (!termination.hasEnded()) {
                joining.onPacket(secure.in, nowNanos);
                if (secure.in.close != null) {
                    termination.onPeerClose(secure.in.close);
                }
            }
        } catch (ProtocolViolation e) {
            end(Ending.protocolError(String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            onInternalError(e);
        }
        commons.roster.enforceMemoryLimit();
        touch();
        return true;
    }

    /** Notes that the transport takes nothing. Keep-alives that cannot leave count as unanswered. */
    public void onBlocked(long nowNanos) {
        if (link != null) {
            link.onBlocked(nowNanos);
        }
    }

    /** Takes a reset whose first half matches, and returns whether it is believed. */
    public boolean onReset(byte[] token, long nowNanos) {
        boolean believed =
                MessageDigest.isEqual(token, resetToken) || (link != null && link.liveness.isOverdue(nowNanos));
        if (believed) {
            endQuietly(Ending.reset());
        }
        return believed;
    }

    /** Puts the next datagram in the workspace's outbound buffer and returns where it goes, or null if none is due. */
    public @Nullable SocketAddress pollDatagram(long nowNanos) {
        SocketAddress to = null;
        try {
            outbox.expire(nowNanos);
            to = pollPacket(nowNanos);
            if (to == null && termination.finishIfDue(nowNanos)) {
                to = pollPacket(nowNanos);
            }
        } catch (RuntimeException e) {
            onInternalError(e);
        }
        if (to == null) {
            callbacks.announce();
            return null;
        }
        int sizeBytes = commons.workspace.outbound.remaining();
        counters.add(Counters.PACKETS_SENT, 1);
        counters.add(Counters.BYTES_SENT, sizeBytes);
        sendRate.add(sizeBytes, nowNanos);
        return to;
    }

    public void onTimer(long nowNanos) {
        try {
            outbox.expire(nowNanos);
            if (dialing != null) {
                dialing.onTimer(nowNanos);
            } else if (link != null) {
                link.onTimer(nowNanos);
            }
            if (nowNanos >= joining.deadlineNanos()) {
                end(Ending.joinTimedOut());
            }
            termination.finishIfDue(nowNanos);
        } catch (RuntimeException e) {
            onInternalError(e);
        }
        touch();
    }

    /** Returns when {@link #onTimer} is next due. Call it once {@link #pollDatagram} has nothing more. */
    public long deadlineNanos(long nowNanos) {
        if (nowNanos >= trimAtNanos && link != null) {
            trimAtNanos = nowNanos + TRIM_INTERVAL_NANOS;
            link.trim();
            outbox.trim();
            inbox.trim(nowNanos);
        }
        long deadlineNanos =
                dialing != null ? dialing.deadlineNanos() : link != null ? link.deadlineNanos() : Nanos.NEVER;
        deadlineNanos = Math.min(deadlineNanos, termination.deadlineNanos(nowNanos));
        return Math.min(deadlineNanos, Math.min(joining.deadlineNanos(), outbox.nextExpiryNanos()));
    }

    /** Starts a graceful close. */
    public void close(Ending asked, long lingerNanos) {
        termination.close(asked, lingerNanos);
    }

    /** Ends a graceful close now, whatever is left of it. */
    public void cutShort() {
        termination.cutShort();
    }

    /** Ends the connection, unless it has ended, and tells the peer. */
    public void end(Ending why) {
        termination.end(why);
    }

    /** Ends the connection, unless it has ended, and sends nothing more. */
    public void endQuietly(Ending why) {
        end(why);
        if (link != null) {
            link.hush();
        }
        touch();
    }

    /** Lists the connection for whatever has just changed. */
    void touch() {
        commons.agenda.addSendable(this);
        callbacks.announce();
    }

    int datagramBytes() {
        return datagramBytes;
    }

    long heldBytes() {
        return memory.bytes();
    }

    /** The program has had its last callback. */
    void retire() {
        memory.close();
        commons.roster.remove(this);
    }

    void onAgreed(Agreement agreement, byte[] joinPayload, long nowNanos) {
        dialing = null;
        resetToken = agreement.peer().resetToken();
        establish(agreement, nowNanos);
        joining.begin(agreement.peer().joinTimeoutMillis() * Nanos.MILLISECOND, nowNanos);
        int largestBytes = outbox.largestUnsentBytes();
        if (largestBytes > agreement.peer().maxMessageSize()) {
            end(Ending.tooLarge(largestBytes, agreement.peer().maxMessageSize()));
        } else {
            sendQueue.addJoin(joinPayload);
        }
    }

    private void establish(Agreement agreement, long nowNanos) {
        address = agreement.address();
        serverKey = agreement.serverKey();
        datagramBytes = Math.min(datagramBytes, agreement.peer().maxDatagramSize());
        sendQueue.onParameters(agreement.peer(), PacketWriter.maxWholeBytes(datagramBytes));
        link = new SecureLink(this, agreement, nowNanos);
    }

    private @Nullable SocketAddress pollPacket(long nowNanos) {
        if (link == null) {
            return dialing == null ? null : dialing.poll(nowNanos);
        }
        link.out.packer.setFlushEpoch(termination.isOpen() ? commons.agenda.flushEpoch() : Long.MAX_VALUE);
        return link.poll(nowNanos);
    }

    /** Whatever one connection has run into, the others play on. */
    private void onInternalError(RuntimeException e) {
        Log.ENDPOINT.warn("internal error on " + handle, e);
        endQuietly(Ending.protocolError("internal error"));
    }
}
