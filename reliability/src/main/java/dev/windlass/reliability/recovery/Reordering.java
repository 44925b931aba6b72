package dev.windlass.reliability.recovery;

import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.support.PairQueue;
import dev.windlass.reliability.wire.AckFrame;

/**
 * How long to wait before calling an overtaken packet lost. Jitter reorders by time, not by count, so there is no packet
 * threshold; the allowance grows when a verdict proves wrong (as in RFC 8985).
 */
final class Reordering {
    private static final int REMEMBERED = 64;

    /** The packets last judged lost, and when. */
    private final PairQueue verdicts = new PairQueue();

    private long learnedNanos;

    long allowanceNanos(long rttNanos) {
        return Math.max(Math.max(rttNanos / 8, 2 * Nanos.MILLISECOND), learnedNanos);
    }

    void onLost(long id, long nowNanos) {
        if (verdicts.size() == REMEMBERED) {
            verdicts.remove();
        }
        verdicts.add(id, nowNanos);
        learnedNanos -= learnedNanos / 64;
    }

    /** Returns how many packets that were judged lost this ack shows to have arrived. */
    int onAck(AckFrame ack, long rttNanos, long nowNanos) {
        int wrong = 0;
        for (int left = verdicts.size(); left > 0; left--) {
            long id = verdicts.first();
            long judgedNanos = verdicts.second();
            verdicts.remove();
            if (ack.contains(id)) {
                wrong++;
                long neededNanos = allowanceNanos(rttNanos) + nowNanos - judgedNanos;
                learnedNanos = Math.min(neededNanos, Math.max(rttNanos / 2, 25 * Nanos.MILLISECOND));
            } else if (nowNanos - judgedNanos < 2 * rttNanos + 100 * Nanos.MILLISECOND) {
                verdicts.add(id, judgedNanos);
            }
        }
        return wrong;
    }
}
