package dev.windlass.reliability.recovery;

import dev.windlass.reliability.support.Nanos;

/**
 * How long packets queue on the way out: their one-way delay less the lowest recently seen. The clocks' offset cancels
 * out, and neither the way back nor this end's polling enters into it. Jitter and the peer's polling only ever add
 * delay, so every estimate here is a minimum.
 */
final class QueueDelay {
    private static final int RECENT_SAMPLES = 4;

    private final long[] recent = new long[RECENT_SAMPLES];
    private final DelayStep step = new DelayStep();
    private long samples;
    private long noiseNanos;
    private long epochLowest = Long.MAX_VALUE;
    private long previousEpochLowest = Long.MAX_VALUE;
    private long roundLowest = Long.MAX_VALUE;
    private double roundSum;
    private int roundSamples;

    /** Returns whether this sample, not yet taken, shows a longer route. If so the old route's delay is forgotten. */
    boolean findsLongerRoute(long oneWayNanos, long sentNanos, long nowNanos) {
        if (step.onSample(oneWayNanos, sentNanos, nowNanos)) {
            epochLowest = step.levelNanos();
            previousEpochLowest = epochLowest;
            return true;
        }
        if (samples > 0) {
            step.onRise(oneWayNanos, oneWayNanos - lastNanos(), lastNanos() - baseNanos(), noiseNanos, nowNanos);
        }
        return false;
    }

    void onSample(long oneWayNanos) {
        if (samples > 0) {
            long stepNanos = Math.abs(oneWayNanos - lastNanos());
            noiseNanos += (Math.min(stepNanos, 100 * Nanos.MILLISECOND) - noiseNanos) / 32;
        }
        recent[(int) (samples++ % RECENT_SAMPLES)] = oneWayNanos;
        epochLowest = Math.min(epochLowest, oneWayNanos);
        roundLowest = Math.min(roundLowest, oneWayNanos);
        roundSum += (double) oneWayNanos;
        roundSamples++;
    }

    /** Returns the queue that the last one to four samples all met, beyond what noise or a poll gap explains. */
    long recentNanos(int count, long pollGapNanos) {
        if (samples < count) {
            return 0;
        }
        long lowest = Long.MAX_VALUE;
        for (int age = 1; age <= count; age++) {
            lowest = Math.min(lowest, recent[(int) ((samples - age) % RECENT_SAMPLES)]);
        }
        return Math.max(0, lowest - baseNanos() - Math.max(2 * noiseNanos, pollGapNanos));
    }

    int roundSamples() {
        return roundSamples;
    }

    /** Ends a round and returns the queue that stood through it, less the bias that a minimum of few samples has. */
    long endRound() {
        long biasNanos = (long) (2 * (roundSum / roundSamples - (double) roundLowest) / roundSamples);
        long standingNanos = Math.max(0, roundLowest - baseNanos() - biasNanos);
        roundLowest = Long.MAX_VALUE;
        roundSum = 0;
        roundSamples = 0;
        return standingNanos;
    }

    /** Forgets the epoch before this one, so that a route that grew slowly stops looking like a queue. */
    void endEpoch() {
        previousEpochLowest = epochLowest;
        epochLowest = Long.MAX_VALUE;
    }

    private long lastNanos() {
        return recent[(int) ((samples - 1) % RECENT_SAMPLES)];
    }

    private long baseNanos() {
        return Math.min(epochLowest, previousEpochLowest);
    }
}
