package dev.windlass.reliability.recovery;

/**
 * Tells loss that sending less would cure from loss that the link has anyway. A queue too short to show as delay
 * overflows instead, so loss above the background counts as congestion. The background rises only from rounds that were
 * clear of the last overflow, or in which backing off did not help, so that the sender's own loss cannot become the norm.
 */
final class OverflowDetector {
    private static final int LEAST_PACKETS = 24;

    private double background;
    private int backgroundRounds;
    private double lastLoss;
    private long ignoreBeforeNanos;
    private boolean backedOff;
    private boolean inVain;
    private int packets;
    private int losses;

    void onSettled(SentPacket packet, boolean lost) {
        if (packet.sentNanos >= ignoreBeforeNanos) {
            packets++;
            losses += lost ? 1 : 0;
        }
    }

    /** Returns whether the last back-off left the loss as it was. */
    boolean wasInVain() {
        return inVain;
    }

    /** Doubts a high background now and then, so that a wrong one is put to the test of a back-off. */
    void onEpoch() {
        background = background > 0.15 ? background * 0.6 : background;
    }

    void onFoundAgain() {
        losses = Math.max(0, losses - 1);
    }

    /** Ends a round and returns the share of the window that got through: 1 unless a queue overflowed. */
    double endRound(boolean windowInUse, boolean clearOfOverflow, long nowNanos) {
        inVain = false;
        if (packets < LEAST_PACKETS) {
            return 1;
        }
        double loss = (double) losses / packets;
        double chance = 3 * Math.sqrt(Math.max(background, 0.01) * (1 - background) / packets);
        inVain = backedOff && loss > 0.6 * lastLoss;
        if (inVain) {
            background += (loss - background) * 3 / 4;
        }
        boolean overflowed = windowInUse && losses >= 3 && loss > background + 0.02 + chance;
        if (!overflowed && !inVain && (!windowInUse || clearOfOverflow || loss < background)) {
            backgroundRounds = Math.min(backgroundRounds + 1, 8);
            background += (loss - background) / backgroundRounds;
        }
        background = Math.min(background, 0.7);
        backedOff = overflowed;
        lastLoss = loss;
        ignoreBeforeNanos = overflowed ? nowNanos : ignoreBeforeNanos;
        packets = 0;
        losses = 0;
        return overflowed ? Math.max(0.5, (1 - loss) / (1 - background)) : 1;
    }
}
