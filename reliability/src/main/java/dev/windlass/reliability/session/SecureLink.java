package dev.windlass.reliability.session;

import dev.windlass.reliability.handshake.Agreement;
import dev.windlass.reliability.recovery.PathEstimates;
import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.wire.CloseFrame;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A connection's packet exchange, from the end of the handshake to its last packet. */
final class SecureLink {
    final PathEstimates path;
    final InboundPath in;
    final OutboundPath out;
    final Liveness liveness;

    private final Session session;
    private final Migration migration = new Migration();
    private @Nullable Farewell farewell;
    private boolean owesCloseAck;

    SecureLink(Session session, Agreement agreement, long nowNanos) {
        this.session = session;
        path = PathEstimates.of(agreement.rttGuessNanos(), session.datagramBytes(), session.commons.pollGap, nowNanos);
        liveness = new Liveness(
                session.commons.settings.idleTimeout().toNanos(),
                agreement.peer().idleTimeoutMillis() * Nanos.MILLISECOND,
                session.inbound,
                nowNanos);
        out = new OutboundPath(session, agreement, path, liveness, nowNanos);
        in = new InboundPath(session, agreement, path, out);
    }

    Intake onPacket(SocketAddress from, boolean prompt, long nowNanos) {
        Intake intake = in.onPacket(prompt, nowNanos);
        if (intake != Intake.ACCEPTED) {
            return intake;
        }
        liveness.onHeard(nowNanos);
        SocketAddress proven = in.responded ? migration.onResponse(in.response) : null;
        if (proven != null) {
            session.address = proven;
            path.congestion().onNewPath();
            out.ping();
        }
        if (!from.equals(session.address)) {
            migration.onStrayPacket(from, session.commons.workspace.inbound.limit(), in.newest, session.commons.random);
        }
        if (in.close != null || in.closeAcked) {
            farewell = null;
            owesCloseAck |= in.close != null;
        }
        return intake;
    }

    /** Seals the next packet into the outbound buffer and returns where it goes, or null if none is due. */
    @Nullable
    SocketAddress poll(long nowNanos) {
        if (owesCloseAck) {
            owesCloseAck = false;
            out.writeLast(null, nowNanos);
            return session.address;
        }
        if (session.termination.hasEnded()) {
            if (farewell == null || !farewell.pollSend(nowNanos)) {
                return null;
            }
            out.writeLast(farewell.frame, nowNanos);
            return session.address;
        }
        SocketAddress candidate =
                migration.isProbing() ? migration.pollChallenge(out.challengeBytes(), resendNanos(), nowNanos) : null;
        if (candidate != null) {
            out.writeChallenge(migration.token(), nowNanos);
            return candidate;
        }
        return out.poll(nowNanos) ? session.address : null;
    }

    void sayFarewell(CloseFrame frame) {
        farewell = new Farewell(frame, resendNanos());
    }

    /** The peer has closed too, so it needs only the answer to that. */
    void skipFarewell() {
        farewell = null;
    }

    void onBlocked(long nowNanos) {
        if (farewell != null) {
            farewell.pollSend(nowNanos);
        } else if (liveness.pollPing(nowNanos)) {
            out.ping();
        }
    }

    /** Stops telling the peer of the end. */
    void hush() {
        farewell = null;
        owesCloseAck = false;
    }

    /** Returns whether an ended connection has nothing more to send. */
    boolean isQuiet() {
        return farewell == null && !owesCloseAck;
    }

    void onTimer(long nowNanos) {
        if (!session.termination.hasEnded()) {
            out.detector.onTimer(nowNanos);
            if (nowNanos >= deadAtNanos()) {
                session.end(Ending.silent(session.commons.settings.idleTimeout()));
            }
        } else if (farewell != null && farewell.isOver(nowNanos)) {
            farewell = null;
        }
    }

    private long deadAtNanos() {
        return liveness.deadAtNanos(resendNanos());
    }

    long deadlineNanos() {
        if (session.termination.hasEnded()) {
            return farewell == null ? Nanos.NEVER : farewell.deadlineNanos();
        }
        return Math.min(out.deadlineNanos(), deadAtNanos());
    }

    long resendNanos() {
        return path.rtt().timeoutNanos();
    }

    void trim() {
        out.detector.trim();
        out.packer.trim();
    }
}
