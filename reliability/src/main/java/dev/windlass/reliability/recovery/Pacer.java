package dev.windlass.reliability.recovery;

import dev.windlass.reliability.support.Nanos;

/**
 * A token bucket that spreads a window over the round trip. It pays out at once for the time in which it was not asked, up
 * to 50 ms, so a game that polls once a frame fills the link and a tick's burst leaves in one piece.
 */
public final class Pacer {
    private static final long LONGEST_CREDIT_NANOS = 50 * Nanos.MILLISECOND;
    private static final long PAUSE_NANOS = 250 * Nanos.MILLISECOND;
    private static final long SHORTEST_CREDIT_NANOS = Nanos.MILLISECOND / 4;

    /** The burst allowed to a sender that had nothing to send, and to one with a backlog. */
    private static final double IDLE_BURST_BYTES = 32 * 1200;

    private static final double BUSY_BURST_BYTES = 4 * 1200;

    private final Congestion congestion;
    private double tokens = IDLE_BURST_BYTES;
    private long refilledNanos;
    private long creditNanos;
    private long pauseEndNanos;
    private boolean backlogged;

    public Pacer(Congestion congestion, long nowNanos) {
        this.congestion = congestion;
        refilledNanos = nowNanos;
    }

    public boolean isReady(long nowNanos) {
        long elapsedNanos = nowNanos - refilledNanos;
        if (elapsedNanos > 0) {
            // A long gap's credit outlasts the few passes of one poll, and no more.
            creditNanos = Nanos.clamp(
                    Math.max(elapsedNanos, creditNanos - 2 * elapsedNanos),
                    SHORTEST_CREDIT_NANOS,
                    LONGEST_CREDIT_NANOS);
            if (elapsedNanos > PAUSE_NANOS) {
                // One long gap is a pause, and earns nothing. Two in a row are how this program polls.
                creditNanos =
                        refilledNanos - pauseEndNanos > LONGEST_CREDIT_NANOS ? SHORTEST_CREDIT_NANOS : creditNanos;
                pauseEndNanos = nowNanos;
            }
            double rate = congestion.bytesPerNano();
            double mostTokens = Math.max(backlogged ? BUSY_BURST_BYTES : IDLE_BURST_BYTES, rate * creditNanos);
            tokens = Math.min(mostTokens, tokens + rate * elapsedNanos);
            refilledNanos = nowNanos;
        }
        return tokens > 0;
    }

    public void onSent(int sizeBytes) {
        tokens = Math.max(tokens - sizeBytes, -Math.max(IDLE_BURST_BYTES, sizeBytes));
    }

    /** The sender has stopped: held back with more to send, or with nothing left. */
    public void onStop(boolean heldBack, long nowNanos) {
        backlogged = heldBack;
        if (heldBack) {
            isReady(nowNanos); // Time spent behind a full window earns no burst.
        }
    }

    public long readyAtNanos() {
        return tokens > 0 ? refilledNanos : refilledNanos + 1000 + (long) (-tokens / congestion.bytesPerNano());
    }
}
