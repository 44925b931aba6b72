package dev.windlass.reliability.match;

import java.util.List;
import java.util.SplittableRandom;

/** All the chance in a match. Times are nanoseconds. */
final class Dice {
    static final long MILLI = 1_000_000;
    static final long SECOND = 1_000 * MILLI;
    static final long DAY = 86_400 * SECOND;
    static final int KIB = 1 << 10;
    static final int MIB = 1 << 20;

    private final SplittableRandom random;

    Dice(long seed) {
        // Split, so that the draws differ from those of a network with the same seed.
        this(new SplittableRandom(~seed).split());
    }

    private Dice(SplittableRandom random) {
        this.random = random;
    }

    /** Each actor has dice of its own, so that a seed keeps its weather and incidents when the product changes. */
    Dice split() {
        return new Dice(random.split());
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    double upTo(double most) {
        return random.nextDouble() * most;
    }

    long any() {
        return random.nextLong();
    }

    /** Both ends are included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    long between(long least, long most) {
        return random.nextLong(least, most + 1);
    }

    /** Every order of magnitude is as likely as any other. */
    long scale(long least, long most) {
        double ratio = (most + 1.0) / (double) least;
        return Math.min(most, (long) ((double) least * StrictMath.pow(ratio, random.nextDouble())));
    }

    int scale(int least, int most) {
        return (int) scale((long) least, (long) most);
    }

    long oneOf(long... values) {
        return values[random.nextInt(values.length)];
    }

    <T> T oneOf(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }
}
