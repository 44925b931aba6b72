package dev.windlass.reliability.match;

import static dev.windlass.reliability.match.Dice.MIB;
import static dev.windlass.reliability.match.Dice.SECOND;

/**
 * The outline of a match. Most are small, because handshakes and bytes are what a run pays for.
 *
 * @param roughness the chance that a change of the network is for the worse
 * @param oddness the chance that a setting leaves its default
 * @param incidents how many closes, crashes, pauses and the like are due
 */
record Plan(
        Kind kind,
        int clients,
        long playNanos,
        int messages,
        long bytes,
        double roughness,
        double oddness,
        int incidents,
        long firstPacketId,
        long firstMessageNumber) {

    static final long KEY_STEP = 1L << 24;

    enum Kind {
        /** A few clients and small messages. */
        SKIRMISH,
        /** Up to 50 clients. */
        CROWD,
        /** Megabytes, in messages up to the default limit. */
        DOWNLOAD,
        /** One message at the highest limit that can be set. */
        GIANT,
        /** Minutes of sparse traffic, in which very late duplicates land. */
        MARATHON
    }

    static Plan draw(Dice dice) {
        int roll = dice.between(0, 999);
        Kind kind = roll < 1
                ? Kind.GIANT
                : roll < 30 ? Kind.CROWD : roll < 90 ? Kind.DOWNLOAD : roll < 140 ? Kind.MARATHON : Kind.SKIRMISH;
        int clients = switch (kind) {
            case CROWD -> dice.chance(0.3) ? 50 : dice.between(6, 49);
            case SKIRMISH -> dice.scale(1, 5);
            case DOWNLOAD, MARATHON -> dice.between(1, 2);
            case GIANT -> 1;
        };
        long playNanos = kind == Kind.MARATHON ? dice.between(90, 300) * SECOND : dice.scale(2 * SECOND, 15 * SECOND);
        long bytes = switch (kind) {
            case GIANT -> 65 * MIB;
            case DOWNLOAD -> dice.scale(4 * MIB, 24 * MIB);
            default -> dice.scale(MIB / 16, MIB);
        };
        return new Plan(
                kind,
                clients,
                playNanos,
                dice.scale(500, 60_000),
                bytes,
                dice.chance(0.1) ? 0 : dice.upTo(1),
                kind == Kind.GIANT || dice.chance(0.25) ? 0 : dice.upTo(0.6),
                kind == Kind.GIANT || dice.chance(0.25) ? 0 : dice.scale(1, 4 + clients),
                below(dice, 400, 0, 1 << 8, 1 << 16, KEY_STEP, 2 * KEY_STEP, 1L << 31, 1L << 32),
                below(dice, 300, 0, 1 << 7, 1 << 8, 1 << 14, 1 << 16, 1 << 21, 1 << 30, 1L << 31, 1L << 32));
    }

    private static long below(Dice dice, int farthest, long... boundaries) {
        return Math.max(0, dice.oneOf(boundaries) - dice.scale(1, farthest));
    }
}
