package dev.windlass.reliability.rogue;

import java.util.Locale;

/** Run by {@link SmallHeapTest}: peers that start messages and finish none, against the default limits. */
final class Hoarders {
    private static final int LARGEST_BYTES = 4 << 20;
    private static final int MESSAGES = 10_000;

    private Hoarders() {}

    public static void main(String[] arguments) {
        Arena arena = new Arena(false, Runtime.getRuntime().maxMemory() / 4, builder -> {});

        Rogue greedy = join(arena);
        for (int number = 0; number < MESSAGES; number++) {
            greedy.send(Frames.fragment(Frames.RELIABLE, number, LARGEST_BYTES, 0, new byte[1000]));
            pause(arena, number);
        }
        report(arena, "past its credit", greedy);

        // Each message is abandoned before the next starts, so that all of them are within the credit.
        Rogue fickle = join(arena);
        for (int number = 0; number < MESSAGES; number++) {
            fickle.send(
                    Frames.floor(Frames.RELIABLE, number),
                    Frames.fragment(Frames.RELIABLE, number, LARGEST_BYTES, 0, new byte[500]),
                    Frames.fragment(Frames.RELIABLE, number, LARGEST_BYTES, LARGEST_BYTES - 1, new byte[1]),
                    Frames.fragment(Frames.UNRELIABLE, number, 65_536, 0, new byte[500]));
            pause(arena, number);
        }
        report(arena, "within its credit", fickle);

        // Every other byte of one message: the most memory for the fewest bytes sent.
        Rogue scattering = join(arena);
        for (int packet = 0; packet < MESSAGES && scattering.heard.close == null; packet++) {
            Bytes frames = new Bytes();
            for (int i = 0; i < 100; i++) {
                frames.raw(
                        Frames.fragment(Frames.RELIABLE, 0, LARGEST_BYTES, 1 + 2L * (100 * packet + i), new byte[1]));
            }
            scattering.send(frames.toArray());
            pause(arena, packet);
        }
        report(arena, "in single bytes", scattering);
        arena.finish();
    }

    private static Rogue join(Arena arena) {
        Rogue rogue = arena.client();
        rogue.sendJoin();
        arena.runMillis(1);
        return rogue;
    }

    private static void pause(Arena arena, int packet) {
        if (packet % 100 == 99) {
            arena.runMillis(1);
            arena.checkHonestClientIsServed();
        }
    }

    private static void report(Arena arena, String name, Rogue rogue) {
        System.out.printf(
                Locale.ROOT,
                "%s: %s, %s%n",
                name,
                rogue.heard.close == null ? "open" : rogue.heard.close.reason(),
                arena.victim.stats().bufferedBytes() < 200_000 ? "little held" : "much held");
    }
}
