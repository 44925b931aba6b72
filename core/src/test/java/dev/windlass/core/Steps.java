package dev.windlass.core;

import java.util.Random;

/** Distances from the newest ID to the next one that arrives, dense around each edge. */
final class Steps {
    private Steps() {}

    static long next(Random random, int windowSize) {
        long sign = random.nextBoolean() ? 1 : -1;
        return switch (random.nextInt(16)) {
            case 0, 1, 2, 3, 4 -> 1;
            case 5, 6, 7 -> random.nextInt(9) - 4;
            case 8, 9, 10 -> -random.nextInt(windowSize + 2);
            case 11 -> random.nextInt(windowSize + 2);
            case 12, 13 -> sign * (windowSize + random.nextInt(3) - 1);
            case 14 -> sign * (32L * random.nextInt(9) + random.nextInt(3) - 1);
            default -> sign * ((1L << random.nextInt(33)) + random.nextInt(3) - 1);
        };
    }
}
