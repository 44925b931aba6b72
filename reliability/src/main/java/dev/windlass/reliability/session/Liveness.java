package dev.windlass.reliability.session;

import dev.windlass.reliability.support.Nanos;

/**
 * Keep-alives and the idle timeout. Silence counts from when an answer was first owed, so that an outage just short of the
 * timeout is survived on an idle connection too.
 */
final class Liveness {
    private static final long LONGEST_INTERVAL_NANOS = 10 * Nanos.SECOND;

    /** A process that was itself paused asks this often before it blames the peer. */
    private static final int LEAST_PINGS = 3;

    private static final long OVERDUE_NANOS = 2 * Nanos.SECOND;

    private final long timeoutNanos;
    private final long intervalNanos;
    private long heardNanos;
    private long owedSinceNanos;
    private long pingedNanos;
    private long enoughPingsNanos;
    private int pings;

    Liveness(long timeoutNanos, long peerTimeoutNanos, boolean inbound, long nowNanos) {
        this.timeoutNanos = timeoutNanos;
        long tenthNanos = Math.min(Math.min(timeoutNanos, peerTimeoutNanos) / 10, LONGEST_INTERVAL_NANOS);
        // The server waits a little longer, so that one ping and its ack serve both ends.
        intervalNanos = inbound ? tenthNanos * 5 / 4 : tenthNanos;
        onHeard(nowNanos);
    }

    void onHeard(long nowNanos) {
        heardNanos = nowNanos;
        owedSinceNanos = nowNanos + intervalNanos;
        pingedNanos = 0;
        pings = 0;
    }

    long heardNanos() {
        return heardNanos;
    }

    /** Returns whether an answer has been owed for so long that a live peer is unlikely. */
    boolean isOverdue(long nowNanos) {
        return nowNanos - owedSinceNanos >= OVERDUE_NANOS;
    }

    void onAckAskedFor(long nowNanos) {
        owedSinceNanos = Math.min(owedSinceNanos, nowNanos);
    }

    /** Returns whether to send a ping now. */
    boolean pollPing(long nowNanos) {
        if (nowNanos < pingAtNanos()) {
            return false;
        }
        pingedNanos = nowNanos;
        if (++pings == LEAST_PINGS) {
            enoughPingsNanos = nowNanos;
        }
        return true;
    }

    long deadAtNanos(long resendTimeoutNanos) {
        return pings < LEAST_PINGS
                ? Nanos.NEVER
                : Math.max(
                        owedSinceNanos + timeoutNanos,
                        enoughPingsNanos + Math.min(2 * resendTimeoutNanos, timeoutNanos / 2));
    }

    /** Pings come quickly near the end, where a link that has just come back must be noticed in time. */
    long pingAtNanos() {
        if (pings == 0) {
            return heardNanos + intervalNanos;
        }
        long nearEndNanos = owedSinceNanos + timeoutNanos - 2 * intervalNanos;
        return Nanos.clamp(nearEndNanos, pingedNanos + intervalNanos / 10, pingedNanos + intervalNanos);
    }
}
