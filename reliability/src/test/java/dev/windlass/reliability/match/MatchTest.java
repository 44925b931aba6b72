package dev.windlass.reliability.match;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.windlass.reliability.match.Tally.Feature;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The quick, fixed set of matches. {@code scripts/simulate} plays as many as asked. */
class MatchTest {
    /** Cheap matches that between them exercise nearly everything twice. */
    private static final long[] SEEDS = {
        12, 49, 91, 95, 100, 104, 136, 141, 143, 150, 156, 164, 194, 214, 228, 241, 258, 263, 278, 281, 300, 317, 348
    };

    private static final int LAST_SPARE_SEED = 1000;

    @Test
    void everyPromiseHoldsInMatchesThatExerciseEveryFeature() {
        Tally totals = new Tally();
        for (long seed : SEEDS) {
            totals.addAll(Match.play(seed, null).tally);
        }
        // A change of timing in the product can steer those seeds past something rare. Others then make up for it.
        for (long seed = 1; seed <= LAST_SPARE_SEED && !missing(totals).isEmpty(); seed++) {
            totals.addAll(Match.play(seed, null).tally);
        }
        assertEquals(List.of(), missing(totals));
    }

    @Test
    void equalSeedsGiveEqualCallbacks() {
        long one = Simulate.playTwice(SEEDS[0]).referee.digest();
        long other = Simulate.playTwice(SEEDS[1]).referee.digest();
        assertNotEquals(one, other, "the digest must depend on the callbacks");
    }

    /** A message of 64 MiB is left to the long runs. */
    private static List<Enum<?>> missing(Tally totals) {
        List<Enum<?>> missing = totals.missing();
        missing.removeAll(List.of(Plan.Kind.GIANT, Feature.MESSAGE_OF_64_MIB));
        return missing;
    }
}
