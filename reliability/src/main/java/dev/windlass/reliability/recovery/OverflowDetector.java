package dev.windlass.reliability.recovery;

/**
 * Tells loss that sending less would cure from loss that the link has anyway. A queue too short to show as delay
 * overflows instead, so loss above the background counts as congestion; the background is learned only while the sender
 * holds back, so that its own overflow cannot become the norm.
 */
final class OverflowDetector {
    private double background;
    private long ignoreBeforeNanos;
    private boolean backedOff;
    private int packets;
    private int losses;

    void onSettled(SentPacket packet, boolean lost) {
        if (packet.sentNanos >= ignoreBeforeNanos) {
            packets++;
            losses += lost ? 1 : 0;
        }
    }

    void onFoundAgain() {
        losses = Math.max(0, losses - 1);
    }

    /** Ends a round and returns the share of the window to keep: 1 unless a queue overflowed. */
    double endRound(boolean windowInUse, long nowNanos) {
        if (packets < 16) {
            return 1;
        }
        double loss = (double) losses / packets;
        double chance = 2.5 * Math.sqrt(Math.max(background, 0.01) * (1 - background) / packets);
        boolean overflowed = windowInUse && losses >= 3 && loss > background + 0.02 + chance;
        double keep = overflowed ? Math.max(0.5, 0.92 * (1 - loss) / (1 - background)) : 1;
        if (backedOff) {
            background += (loss - background) / 2;
        } else if (!windowInUse) {
            background += (loss - background) / 4;
        } else if (!overflowed) {
            background += (loss - background) / (loss < background ? 16 : 32);
        }
        background = Math.min(background, 0.7);
        backedOff = overflowed;
        ignoreBeforeNanos = overflowed ? nowNanos : ignoreBeforeNanos;
        packets = 0;
        losses = 0;
        return keep;
    }
}
