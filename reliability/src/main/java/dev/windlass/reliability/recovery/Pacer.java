package dev.windlass.reliability.recovery;

/**
 * A token bucket that spreads a window over the round trip. It pays out up to 50 ms at once to a sender that was not
 * asked for that long, so a game that polls once a frame fills the link and a tick's burst leaves in one piece.
 */
public final class Pacer {
    private static final long LONGEST_CREDIT_NANOS = 50 * Nanos.MILLISECOND;
    private static final double BURST_BYTES = 32 * 1200;

    private final Congestion congestion;
    private double tokens = BURST_BYTES;
    private long refilledNanos;

    public Pacer(Congestion congestion, long nowNanos) {
        this.congestion = congestion;
        refilledNanos = nowNanos;
    }

    public boolean isReady(long nowNanos) {
        long elapsedNanos = nowNanos - refilledNanos;
        if (elapsedNanos > 0) {
            double rate = congestion.bytesPerNano();
            double mostTokens = Math.max(BURST_BYTES, rate * LONGEST_CREDIT_NANOS);
            tokens = Math.min(mostTokens, tokens + rate * elapsedNanos);
            refilledNanos = nowNanos;
        }
        return tokens > 0;
    }

    public void onSent(int sizeBytes) {
        tokens -= sizeBytes;
    }

    /** The sender has stopped for another reason than the pace, so it saves up no more than one small burst. */
    public void onRest() {
        tokens = Math.min(tokens, BURST_BYTES);
    }

    public long readyAtNanos() {
        return tokens > 0 ? refilledNanos : refilledNanos + 1000 + (long) (-tokens / congestion.bytesPerNano());
    }
}
