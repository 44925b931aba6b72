package dev.windlass.reliability.match;

import dev.windlass.reliability.match.Tally.Total;
import java.io.BufferedOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The program behind {@code scripts/simulate}. */
public final class Simulate {
    private static final String USAGE = """
            usage: scripts/simulate [--from SEED] [--count N | --to SEED] [--minutes M] [--keep-going]
                   scripts/simulate --replay SEED

              --from SEED    the first seed (default 1)
              --count N      how many seeds to play (default 1000, or no limit with --minutes)
              --to SEED      the last seed
              --minutes M    stop after this long
              --keep-going   report every failing seed, not only the first
              --replay SEED  play one seed and print every event

            Exit status: 0 if every promise held; 1 if not, or if 10,000 seeds left something unexercised;
            2 for a mistake in the arguments.""";

    /** Every so many seeds, one is played twice to check that equal seeds give equal callbacks. */
    private static final int REPLAY_EVERY = 50;

    /** A run this long has met even the rarest kind of match, unless the simulation has stopped doing its job. */
    private static final int SEEDS_FOR_EVERYTHING = 10_000;

    private static final long PROGRESS_NANOS = 10 * Dice.SECOND;

    private long from = 1;
    private Long count;
    private Long to;
    private Long replay;
    private double minutes = Double.POSITIVE_INFINITY;
    private boolean keepGoing;

    private Simulate() {}

    public static void main(String[] args) {
        Simulate simulate = new Simulate();
        try {
            simulate.parse(args);
        } catch (IllegalArgumentException e) {
            System.err.println("simulate: " + e.getMessage() + "\n" + USAGE);
            System.exit(2);
        }
        System.exit((simulate.replay != null ? simulate.replay() : simulate.run()) ? 0 : 1);
    }

    private void parse(String[] args) {
        for (int i = 0; i < args.length; i++) {
            String option = args[i];
            try {
                switch (option) {
                    case "--from" -> from = Long.parseLong(args[++i]);
                    case "--count" -> count = Long.parseLong(args[++i]);
                    case "--to" -> to = Long.parseLong(args[++i]);
                    case "--replay" -> replay = Long.parseLong(args[++i]);
                    case "--minutes" -> minutes = Double.parseDouble(args[++i]);
                    case "--keep-going" -> keepGoing = true;
                    case "--help", "-h" -> {
                        System.out.println(USAGE);
                        System.exit(0);
                    }
                    default -> throw new IllegalArgumentException("unknown option " + option);
                }
            } catch (NumberFormatException | ArrayIndexOutOfBoundsException e) {
                throw new IllegalArgumentException(option + " needs a number", e);
            }
        }
        if (replay != null && args.length > 2) {
            throw new IllegalArgumentException("--replay goes with no other option");
        }
        if (to != null && count != null) {
            throw new IllegalArgumentException("give --count or --to, not both");
        }
        if (count == null) {
            count = to != null ? to - from + 1 : Double.isInfinite(minutes) ? 1000 : Long.MAX_VALUE;
        }
        if (count < 1 || !(minutes > 0)) {
            throw new IllegalArgumentException("that leaves no seed to play");
        }
    }

    private boolean replay() {
        PrintStream out = new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
        try {
            Match match = Match.play(replay, out);
            out.printf("seed %d is clean; digest of its callbacks: %016x%n", replay, match.referee.digest());
            return true;
        } catch (AssertionError e) {
            e.getCause().printStackTrace(out);
            out.println("FAILED " + e.getMessage());
            return false;
        } finally {
            out.flush();
        }
    }

    private boolean run() {
        Tally totals = new Tally();
        long startNanos = System.nanoTime();
        long reportedNanos = startNanos;
        long played = 0;
        long failures = 0;
        do {
            long seed = from + played++;
            try {
                totals.addAll((seed % REPLAY_EVERY == 0 ? playTwice(seed) : Match.play(seed, null)).tally);
            } catch (AssertionError e) {
                System.out.println("FAILED " + e.getMessage());
                failures++;
            }
            if (System.nanoTime() - reportedNanos > PROGRESS_NANOS) {
                reportedNanos = System.nanoTime();
                System.err.println(summary(played, failures, totals, startNanos));
            }
        } while (played < count && (keepGoing || failures == 0) && (System.nanoTime() - startNanos) / 60e9 < minutes);
        System.out.println(totals);
        if (!totals.missing().isEmpty()) {
            System.out.println("Never exercised: " + totals.missing());
        }
        System.out.println(summary(played, failures, totals, startNanos));
        return failures == 0
                && (played < SEEDS_FOR_EVERYTHING || totals.missing().isEmpty());
    }

    static Match playTwice(long seed) {
        Match match = Match.play(seed, null);
        if (match.referee.digest() != Match.play(seed, null).referee.digest()) {
            throw new AssertionError("seed " + seed + ": two runs gave different callbacks\n"
                    + "  compare two runs of: scripts/simulate --replay " + seed);
        }
        return match;
    }

    private String summary(long played, long failures, Tally totals, long startNanos) {
        return String.format(
                Locale.ROOT,
                "seeds %d to %d: %,d clean, %,d failed; %,d messages sent, %,d delivered; %.0f s",
                from,
                from + played - 1,
                played - failures,
                failures,
                totals.get(Total.MESSAGES_SENT),
                totals.get(Total.MESSAGES_DELIVERED),
                (System.nanoTime() - startNanos) / 1e9);
    }
}
