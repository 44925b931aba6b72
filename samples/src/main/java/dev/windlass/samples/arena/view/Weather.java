package dev.windlass.samples.arena.view;

import dev.windlass.testkit.Link;
import java.time.Duration;

/** The loss and delay that the player has dialled in. The window sets them, and the I/O thread reads the link. */
public final class Weather {
    public static final int MOST_LOSS_PERCENT = 50;
    public static final int MOST_DELAY_MILLIS = 250;

    private int lossPercent;
    private int delayMillis;
    private volatile Link link = Link.perfect();

    public Weather(int lossPercent, int delayMillis) {
        set(lossPercent, delayMillis);
    }

    /** Returns the link for each direction. */
    public Link link() {
        return link;
    }

    void set(int newLossPercent, int newDelayMillis) {
        lossPercent = Math.max(0, Math.min(MOST_LOSS_PERCENT, newLossPercent));
        delayMillis = Math.max(0, Math.min(MOST_DELAY_MILLIS, newDelayMillis));
        link = Link.perfect().withLoss(lossPercent / 100.0).withDelay(Duration.ofMillis(delayMillis));
    }

    int lossPercent() {
        return lossPercent;
    }

    int delayMillis() {
        return delayMillis;
    }
}
