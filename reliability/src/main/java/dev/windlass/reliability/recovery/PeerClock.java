package dev.windlass.reliability.recovery;

import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.wire.AckFrame;

/**
 * Estimates the peer's clock. Each ack bounds the offset from both sides, because neither its trip nor that of the
 * packet it names took less than no time. The tightest bounds come from the quickest trips, and the estimate lies midway.
 * The bounds loosen slowly and move with the measured drift.
 */
public final class PeerClock {
    /** A stamp wraps every 17 s, so it can be read only within half of that. */
    private static final long READABLE_NANOS = 8 * Nanos.SECOND;

    /** The bounds loosen with time and with each sample, so a busy connection follows drift more quickly. */
    private static final double LOOSENING = 150e-6;

    private static final double LOOSENING_PER_SAMPLE_NANOS = 15_000;
    private static final double MOST_DRIFT = 2000e-6;
    private static final long SHORTEST_BASELINE_NANOS = 8 * Nanos.SECOND;
    private static final long LONGEST_BASELINE_NANOS = 120 * Nanos.SECOND;

    private boolean known;

    /** The first, rough offset. All that follow are relative to it. */
    private long originNanos;

    private double lowerNanos = Double.NEGATIVE_INFINITY;
    private double upperNanos = Double.POSITIVE_INFINITY;
    private double offsetNanos;
    private double drift;
    private long updatedNanos;
    private long samples;
    private long anchorAtNanos;
    private double anchorOffsetNanos;
    private boolean read;
    private long lastReadNanos;

    public boolean isKnown() {
        return known;
    }

    /** Takes the peer's full clock, from one of its first packets. */
    public void onClock(long peerNanos, long rttNanos, long nowNanos) {
        if (!known) {
            known = true;
            originNanos = peerNanos + rttNanos / 2 - nowNanos;
            updatedNanos = nowNanos;
        }
    }

    /** Returns the estimate, which never goes back. */
    public long read(long nowNanos) {
        long estimateNanos = estimate(nowNanos);
        if (!read || estimateNanos - lastReadNanos > 0) {
            read = true;
            lastReadNanos = estimateNanos;
        }
        return lastReadNanos;
    }

    boolean canRead(long roundTripNanos) {
        return known && roundTripNanos < READABLE_NANOS;
    }

    /** Takes an ack's timing, and returns the named packet's one-way delay plus a constant. */
    long onAck(long sentNanos, int stamp, long ackDelayNanos, long nowNanos) {
        long expectedUnits = estimate(nowNanos) >> AckFrame.STAMP_SHIFT;
        long units = expectedUnits + (short) (stamp - expectedUnits);
        long ackedAtNanos = (units << AckFrame.STAMP_SHIFT) + (1 << (AckFrame.STAMP_SHIFT - 1)) - originNanos;
        long outboundNanos = ackedAtNanos - ackDelayNanos - sentNanos;

        double elapsedNanos = (double) (nowNanos - updatedNanos);
        updatedNanos = nowNanos;
        double slackNanos = LOOSENING * elapsedNanos + LOOSENING_PER_SAMPLE_NANOS;
        lowerNanos = Math.max(lowerNanos + drift * elapsedNanos - slackNanos, (double) (ackedAtNanos - nowNanos));
        upperNanos = Math.min(upperNanos + drift * elapsedNanos + slackNanos, (double) outboundNanos);
        if (lowerNanos > upperNanos + Nanos.MILLISECOND) { // A clock has jumped.
            lowerNanos = (double) (ackedAtNanos - nowNanos);
            upperNanos = (double) outboundNanos;
            samples = 0;
        }
        double weight =
                Math.max(Math.max(2.0 / (++samples + 1), 1.0 / 24), Math.min(1, elapsedNanos / (3 * Nanos.SECOND)));
        offsetNanos += drift * elapsedNanos;
        offsetNanos += weight * ((lowerNanos + upperNanos) / 2 - offsetNanos);
        followDrift(nowNanos);
        return outboundNanos;
    }

    private void followDrift(long nowNanos) {
        long baselineNanos = nowNanos - anchorAtNanos;
        if (samples <= 8) {
            anchorAtNanos = nowNanos;
            anchorOffsetNanos = offsetNanos;
        } else if (baselineNanos >= SHORTEST_BASELINE_NANOS) {
            drift = Math.max(-MOST_DRIFT, Math.min(MOST_DRIFT, (offsetNanos - anchorOffsetNanos) / baselineNanos));
            if (baselineNanos >= LONGEST_BASELINE_NANOS) {
                anchorAtNanos += baselineNanos / 2;
                anchorOffsetNanos = (anchorOffsetNanos + offsetNanos) / 2;
            }
        }
    }

    private long estimate(long nowNanos) {
        return nowNanos + originNanos + (long) (offsetNanos + drift * (nowNanos - updatedNanos));
    }
}
