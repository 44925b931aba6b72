package dev.windlass.reliability.session;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.ServerKey;
import dev.windlass.reliability.channel.Counters;
import dev.windlass.reliability.channel.Holdings;
import dev.windlass.reliability.channel.Inbox;
import dev.windlass.reliability.channel.Outbox;
import dev.windlass.reliability.channel.SendQueue;
import dev.windlass.reliability.handshake.Agreement;
import dev.windlass.reliability.handshake.NoiseInitiator;
import dev.windlass.reliability.recovery.Nanos;
import dev.windlass.reliability.support.Flight;
import dev.windlass.reliability.support.Log;
import dev.windlass.reliability.support.MemoryAccount;
import dev.windlass.reliability.wire.CloseFrame;
import dev.windlass.reliability.wire.ProtocolViolation;
import dev.windlass.reliability.wire.WireReader;
import java.net.SocketAddress;
import java.util.List;
import java.util.Objects;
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
    final Callbacks callbacks;
    final RateMeter sendRate = new RateMeter();
    final ConnectionHandle handle;
    volatile ConnectionState state = ConnectionState.CONNECTING;
    volatile SocketAddress address;

    @Nullable
    SecureLink link;

    @Nullable
    ServerKey serverKey;

    // The agenda's bookkeeping.
    boolean listedSendable;
    boolean listedCallable;
    boolean listedHeld;

    private @Nullable Dialing dialing;
    private @Nullable PendingJoin pendingJoin;
    private @Nullable Closing closing;
    private @Nullable Ending ending;
    private byte[] resetToken = {};
    private int datagramBytes;
    private long joinEndNanos = Nanos.NEVER;
    private long trimAtNanos;
    private boolean admitted;
    private boolean holdsSlot;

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
        callbacks = new Callbacks(this);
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
        commons.roster.addJoining(session);
        session.establish(agreement, nowNanos);
        session.joinEndNanos = nowNanos
                + commons.settings.joinTimeout().toNanos()
                + commons.settings.connectTimeout().toNanos();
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

    /** Returns whether it will neither send nor take any more packets. */
    public boolean isFinished() {
        return ending != null && (link == null || link.isQuiet());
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
        inbox.queue().setMayFallBehind(commons.callbacksLag);
        try {
            Intake intake = secure.onPacket(from, prompt, nowNanos);
            if (intake != Intake.ACCEPTED) {
                return intake == Intake.DUPLICATE;
            }
            if (ending == null) {
                actOn(secure.in, nowNanos);
            }
        } catch (ProtocolViolation e) {
            end(Ending.protocolError(String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            // Whatever one peer's packet has run into, the others play on.
            Log.ENDPOINT.warn("internal error on " + handle, e);
            end(Ending.protocolError("internal error"));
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

    public void onReset() {
        endQuietly(Ending.reset());
    }

    /** Puts the next datagram in the workspace's outbound buffer and returns where it goes, or null if none is due. */
    public @Nullable SocketAddress pollDatagram(long nowNanos) {
        outbox.expire(nowNanos);
        SocketAddress to = pollPacket(nowNanos);
        if (to == null && closing != null && ending == null && nowNanos >= closing.endNanos(outbox, link, nowNanos)) {
            end(closing.ending);
            to = pollPacket(nowNanos);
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
        outbox.expire(nowNanos);
        if (dialing != null) {
            dialing.onTimer(nowNanos);
        } else if (link != null) {
            link.onTimer(nowNanos);
            if (ending == null && nowNanos >= link.deadAtNanos()) {
                end(Ending.silent(commons.settings.idleTimeout()));
            }
        }
        if (nowNanos >= joinEndNanos) {
            end(Ending.joinTimedOut());
        } else if (closing != null && ending == null && nowNanos >= closing.endNanos(outbox, link, nowNanos)) {
            end(closing.ending);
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
        if (closing != null && ending == null) {
            deadlineNanos = Math.min(deadlineNanos, closing.endNanos(outbox, link, nowNanos));
        }
        return Math.min(deadlineNanos, Math.min(joinEndNanos, outbox.nextExpiryNanos()));
    }

    /** Starts a graceful close. A client that was never let in is turned away. */
    public void close(Ending asked, long lingerNanos) {
        inbox.queue().refuse();
        long lingerEndNanos = commons.clock.getAsLong() + lingerNanos;
        if (inbound && !admitted) {
            end(Ending.shuttingDown());
        } else if (closing != null) {
            closing.shorten(lingerEndNanos);
        } else if (ending == null) {
            closing = new Closing(asked, lingerEndNanos);
            state = ConnectionState.CLOSING;
            releaseSlot();
        }
        touch();
    }

    /** Ends a graceful close now, whatever is left of it. */
    public void cutShort() {
        if (closing != null) {
            end(closing.ending);
        }
    }

    /** Ends the connection, unless it has ended, and tells the peer. */
    public void end(Ending why) {
        if (ending != null) {
            return;
        }
        ending = why.withUnconfirmed(outbox.reliableMessages());
        dialing = null;
        joinEndNanos = Nanos.NEVER;
        releaseSlot();
        leaveJoining();
        outbox.discardAll();
        inbox.discardIncomplete();
        if (!admitted) {
            inbox.queue().refuse();
        }
        if (link != null && !why.byPeer()) {
            link.sayFarewell(why.toFrame());
        }
        commons.roster.countEnding(why.reason());
        Flight.disconnected(id, address, why.reason().name(), why.detail());
        touch();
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

    /** Returns the ending once the program may hear of it. A graceful close waits until the peer has been told. */
    @Nullable
    Ending reportableEnding() {
        boolean graceful = ending != null && ending.reason() == DisconnectReason.CLOSED && !ending.byPeer();
        return graceful && !isFinished() ? null : ending;
    }

    boolean hasEnded() {
        return ending != null;
    }

    boolean isAdmitted() {
        return admitted;
    }

    boolean takesMessages() {
        return closing == null && ending == null;
    }

    int datagramBytes() {
        return datagramBytes;
    }

    long heldBytes() {
        return memory.bytes();
    }

    /** Gives up all memory at once, even messages that were acknowledged and wait for the listener. */
    void shed() {
        Ending why = Ending.outOfMemory(commons.settings.memoryLimit());
        if (ending != null && !inbox.queue().isEmpty()) {
            ending = why.withUnconfirmed(ending.unconfirmedMessages());
        }
        inbox.queue().refuse();
        end(why);
        memory.close();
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
        joinEndNanos = nowNanos
                + agreement.peer().joinTimeoutMillis() * Nanos.MILLISECOND
                + commons.settings.connectTimeout().toNanos();
        int largestBytes = outbox.largestUnsentBytes();
        if (largestBytes > agreement.peer().maxMessageSize()) {
            end(Ending.tooLarge(largestBytes, agreement.peer().maxMessageSize()));
        } else {
            sendQueue.addJoin(joinPayload);
        }
    }

    /** Answers the join request with yes, and returns whether the client is in. */
    boolean letIn(@Nullable Object attachment) {
        if (ending != null || admitted) {
            return false;
        }
        holdsSlot = commons.roster.takeSlot();
        if (!holdsSlot) {
            end(Ending.serverFull());
            return false;
        }
        handle.attach(attachment);
        leaveJoining();
        sendQueue.addJoin(new byte[0]);
        admit();
        touch();
        return true;
    }

    private void establish(Agreement agreement, long nowNanos) {
        address = agreement.address();
        serverKey = agreement.serverKey();
        datagramBytes = Math.min(datagramBytes, agreement.peer().maxDatagramSize());
        sendQueue.onParameters(agreement.peer());
        link = new SecureLink(this, agreement, nowNanos);
    }

    private @Nullable SocketAddress pollPacket(long nowNanos) {
        if (link == null) {
            return dialing == null ? null : dialing.poll(nowNanos);
        }
        link.out.packer.release(closing == null ? commons.agenda.flushEpoch() : Long.MAX_VALUE);
        return link.poll(nowNanos);
    }

    private void actOn(InboundPath packet, long nowNanos) {
        byte[] join = inbox.queue().pollJoin();
        CloseFrame close = packet.close;
        if (inbound && join != null) {
            pendingJoin = new PendingJoin(this, join);
            commons.roster.addPendingJoins(1);
            callbacks.onJoinRequest(pendingJoin);
            joinEndNanos = nowNanos + commons.settings.joinTimeout().toNanos();
        } else if (!inbound && !admitted) {
            // The acceptance may be lost and overtaken by what only an accepted client is sent.
            if (join != null || packet.traffic || (close != null && close.reason() == DisconnectReason.CLOSED)) {
                admit();
            }
        }
        if (close != null) {
            boolean crossed = closing != null && close.reason() == DisconnectReason.CLOSED;
            end(crossed ? Objects.requireNonNull(closing).ending : Ending.fromPeer(close));
            Objects.requireNonNull(link).skipFarewell();
        }
    }

    private void admit() {
        admitted = true;
        joinEndNanos = Nanos.NEVER;
        Objects.requireNonNull(link).out.packer.onAdmitted();
        if (closing == null) {
            state = ConnectionState.CONNECTED;
            callbacks.onConnected();
            Flight.connected(id, address, inbound);
        }
    }

    private void leaveJoining() {
        commons.roster.removeJoining(this);
        if (pendingJoin != null) {
            pendingJoin = null;
            commons.roster.addPendingJoins(-1);
        }
    }

    private void releaseSlot() {
        if (holdsSlot) {
            holdsSlot = false;
            commons.roster.releaseSlot();
        }
    }
}
