package dev.windlass.reliability.engine;

import dev.windlass.reliability.handshake.Admission;
import dev.windlass.reliability.handshake.Agreement;
import dev.windlass.reliability.handshake.Resets;
import dev.windlass.reliability.protect.PacketOpener;
import dev.windlass.reliability.session.Commons;
import dev.windlass.reliability.session.Ending;
import dev.windlass.reliability.session.Session;
import dev.windlass.reliability.session.Workspace;
import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.wire.WireReader;
import java.io.IOException;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A listening endpoint's dealings with strangers: hellos, the budget for key agreement, first packets and resets. */
final class Doorman {
    /** Each costs a few digests and an answer. The rest are dropped, and honest clients ask again. */
    private static final int MOST_HELLOS_PER_POLL = 512;

    private static final int MOST_HANDSHAKES_PER_POLL = 32;
    private static final long MOST_HANDSHAKE_NANOS_PER_POLL = 20 * Nanos.MILLISECOND;

    private final Commons commons;
    private final RouteTable routes;
    private final Transmitter transmitter;
    private final Admission admission;
    private final Resets resets;
    private long lastWorkedNanos;
    private int hellosThisPoll;
    private volatile boolean open = true;

    Doorman(Commons commons, RouteTable routes, Transmitter transmitter, Identity identity) {
        this.commons = commons;
        this.routes = routes;
        this.transmitter = transmitter;
        resets = new Resets(identity.privateKey());
        admission = new Admission(
                identity.privateKey(), identity.serverKey(), commons.settings.parameters(), resets, commons.random);
    }

    /** Lets nobody else in. */
    void shut() {
        open = false;
    }

    void onHello(WireReader body, SocketAddress from, long nowNanos) throws IOException {
        if (open && hellosThisPoll++ < MOST_HELLOS_PER_POLL) {
            send(admission.onHello(commons.workspace.header, body, from, nowNanos));
        }
    }

    /** Takes a sealed packet that no session claims, and returns whether it was a client's authentic first one. */
    boolean onUnrouted(SocketAddress from, long nowNanos) throws IOException {
        Workspace workspace = commons.workspace;
        int localId = workspace.header.connectionId();
        Agreement pending = admission.find(localId);
        if (pending == null) {
            boolean answerable = RouteTable.isInbound(localId) && workspace.inbound.limit() > Resets.PACKET_BYTES;
            byte[] reset = answerable ? resets.answer(localId, from, nowNanos) : null;
            if (reset != null) {
                transmitter.sendLoose(reset, from);
            }
            return false;
        }
        long firstId = commons.settings.firstPacketId();
        PacketOpener opener = new PacketOpener(pending.keys().receiveKey(), firstId);
        if (workspace.open(opener, workspace.header.packetId(firstId - 1)) == null) {
            return false;
        }
        synchronized (commons.lock) {
            Session session = Session.accept(commons, admission.admit(pending, nowNanos), nowNanos);
            routes.add(session);
            if (!open) {
                session.close(Ending.endpointClosed(), 0);
            }
            return session.onSealedPacket(from, true, nowNanos);
        }
    }

    boolean hasWork() {
        return open && admission.hasWaiting();
    }

    /**
     * Answers waiting hellos: at least one, and then for at most half as long as the program was away since the last
     * poll. However many come, those already playing keep their tick.
     */
    void work(long nowNanos) throws IOException {
        long untilNanos = nowNanos + Math.min((nowNanos - lastWorkedNanos) / 2, MOST_HANDSHAKE_NANOS_PER_POLL);
        lastWorkedNanos = nowNanos;
        hellosThisPoll = 0;
        for (int done = 0; hasWork() && done < MOST_HANDSHAKES_PER_POLL && lastWorkedNanos <= untilNanos; done++) {
            send(admission.answerNext(unusedId(), lastWorkedNanos));
            lastWorkedNanos = commons.clock.getAsLong();
        }
    }

    void expire(long nowNanos) {
        admission.expire(nowNanos);
    }

    private int unusedId() {
        synchronized (commons.lock) {
            int id = routes.unusedId(true);
            return admission.find(id) == null ? id : unusedId();
        }
    }

    private void send(Admission.@Nullable Answer answer) throws IOException {
        if (answer != null) {
            transmitter.sendLoose(answer.datagram(), answer.to());
        }
    }
}
