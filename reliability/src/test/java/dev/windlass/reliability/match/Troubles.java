package dev.windlass.reliability.match;

import java.util.ArrayList;
import java.util.List;

/** What was done to one host and when: the only excuses for silence. */
final class Troubles {
    /** Independent loss below this never excuses a timeout. */
    private static final double HEAVY_LOSS = 0.1;

    private final List<Spell> spells = new ArrayList<>();
    private long worstDelayNanos;

    /** A time in which datagrams were lost at some rate, or held up by as much as some delay. */
    static final class Spell {
        private final long fromNanos;
        private final double loss;
        private final long delayNanos;
        private long untilNanos = Long.MAX_VALUE / 2;

        private Spell(long fromNanos, double loss, long delayNanos) {
            this.fromNanos = fromNanos;
            this.loss = loss;
            this.delayNanos = delayNanos;
        }

        void end(long nanos) {
            untilNanos = nanos;
        }

        boolean lastedUntil(long nanos) {
            return untilNanos >= nanos;
        }

        private long overlap(long from, long until) {
            return Math.min(until, untilNanos + delayNanos) - Math.max(from, fromNanos);
        }
    }

    Spell begin(long nowNanos, double loss, long delayNanos) {
        Spell spell = new Spell(nowNanos, loss, delayNanos);
        spells.add(spell);
        mayDelay(delayNanos);
        return spell;
    }

    void mayDelay(long nanos) {
        worstDelayNanos = Math.max(worstDelayNanos, nanos);
    }

    /** Returns the most that any one cause has held up a datagram so far. */
    long worstDelayNanos() {
        return worstDelayNanos;
    }

    /** Returns for how much of a period the host was too hard to reach for a timeout of this length. */
    long cutOffNanos(long fromNanos, long untilNanos, long timeoutNanos) {
        return spells.stream()
                .filter(spell -> spell.loss >= HEAVY_LOSS || spell.delayNanos >= timeoutNanos / 10)
                .mapToLong(spell -> Math.max(0, spell.overlap(fromNanos, untilNanos)))
                .sum();
    }
}
