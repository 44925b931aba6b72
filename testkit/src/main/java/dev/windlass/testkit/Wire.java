package dev.windlass.testkit;

import java.util.ArrayDeque;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * A {@link Link} at work: its queue, its burst state and its dice.
 *
 * <p>No draw depends on a datagram's content, so random keys do not disturb a seeded run.
 */
final class Wire {
    private static final int HEADER_BYTES = 28;

    private final Timeline timeline;
    private final DatagramPool pool;
    private final SplittableRandom random;
    private final Consumer<Datagram> exit;

    /** Its head is being transmitted, and does not count as waiting. */
    private final ArrayDeque<Datagram> queue = new ArrayDeque<>();

    private final Timeline.Event headSent = new Timeline.Event() {
        @Override
        void fire() {
            onHeadSent();
        }
    };

    private Link.Settings link = Link.perfect().settings;
    private long waitingBytes;
    /** The fraction of a nanosecond by which the head is early, so that rounding does not bend a high rate. */
    private double carryNanos;

    private boolean inBurst;

    /** The exit takes over each datagram that gets through; with no delay it does so inside {@link #carry}. */
    Wire(Timeline timeline, DatagramPool pool, SplittableRandom random, Consumer<Datagram> exit) {
        this.timeline = timeline;
        this.pool = pool;
        this.random = random;
        this.exit = exit;
    }

    /** Datagrams that are past the queue keep the fate they were given. */
    void change(Link next) {
        long oldRate = link.bitsPerSecond;
        link = next.settings;
        if (queue.isEmpty()) {
            return;
        }
        if (link.loss == 1 || link.bitsPerSecond == 0) {
            timeline.cancel(headSent);
            waitingBytes = 0;
            for (Datagram datagram = queue.poll(); datagram != null; datagram = queue.poll()) {
                if (link.loss == 1) {
                    pool.free(datagram);
                } else {
                    launch(datagram);
                }
            }
        } else if (link.bitsPerSecond != oldRate) {
            double leftNanos = (double) (headSent.dueNanos() - timeline.now());
            timeline.schedule(headSent, timeline.in((long) (leftNanos * oldRate / link.bitsPerSecond)));
        }
    }

    void carry(Datagram datagram) {
        if (datagram.length > link.maxDatagramSize || drawLoss()) {
            pool.free(datagram);
        } else if (link.bitsPerSecond == 0) {
            launch(datagram);
        } else if (queue.isEmpty()) {
            queue.add(datagram);
            transmit(datagram);
        } else if (waitingBytes + wireBytes(datagram) <= link.queueBytes) {
            queue.add(datagram);
            waitingBytes += wireBytes(datagram);
        } else {
            pool.free(datagram);
        }
    }

    private boolean drawLoss() {
        double burst = link.meanBurstLength;
        if (burst == 0 || link.loss == 0 || link.loss == 1) {
            inBurst = false;
            return chance(link.loss);
        }
        inBurst = inBurst ? !chance(1 / burst) : chance(link.loss / (burst * (1 - link.loss)));
        return inBurst;
    }

    private void transmit(Datagram head) {
        double nanos = wireBytes(head) * 8e9 / link.bitsPerSecond + carryNanos;
        carryNanos = nanos - Math.floor(nanos);
        timeline.schedule(headSent, timeline.in((long) nanos));
    }

    private void onHeadSent() {
        Datagram sent = queue.remove();
        Datagram next = queue.peek();
        if (next != null) {
            waitingBytes -= wireBytes(next);
            transmit(next);
        }
        launch(sent);
    }

    private void launch(Datagram datagram) {
        Datagram twin = chance(link.duplication) ? pool.copyOf(datagram) : null;
        fly(datagram, 0);
        if (twin != null) {
            fly(twin, upTo(link.maxLatenessNanos));
        }
    }

    private void fly(Datagram datagram, long latenessNanos) {
        if (chance(link.corruption)) {
            corrupt(datagram);
        }
        long nanos = Math.max(0, link.delayNanos - link.jitterNanos + upTo(2 * link.jitterNanos)) + latenessNanos;
        if (chance(link.reordering)) {
            nanos += link.reorderNanos;
        }
        if (nanos == 0) {
            exit.accept(datagram);
        } else {
            datagram.onArrival = exit;
            timeline.schedule(datagram, timeline.in(nanos));
        }
    }

    /** Each flip falls in its own stretch of the datagram, so that none undoes another. */
    private void corrupt(Datagram datagram) {
        int flips = 1 + (int) upTo(2);
        int bits = datagram.length * 8;
        for (int i = 0; i < flips; i++) {
            int start = bits * i / flips;
            int end = bits * (i + 1) / flips;
            int bit = start + (int) (random.nextDouble() * (end - start));
            if (bits > 0) {
                datagram.bytes[bit >>> 3] ^= (byte) (1 << (bit & 7));
            }
        }
    }

    private boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    private long upTo(long most) {
        return most == 0 ? 0 : Math.min(most, (long) (random.nextDouble() * (most + 1)));
    }

    private static int wireBytes(Datagram datagram) {
        return datagram.length + HEADER_BYTES;
    }
}
