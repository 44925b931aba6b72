package dev.windlass.samples.demo;

import dev.windlass.samples.cli.Failure;
import dev.windlass.samples.cli.Json;
import dev.windlass.samples.cli.Text;
import dev.windlass.samples.cli.Units;
import dev.windlass.testkit.Link;
import java.time.Duration;
import picocli.CommandLine.Option;

/** How bad the link is, in each direction. */
final class LinkOptions {
    private static final Duration HOLD_BACK = Duration.ofMillis(40);
    private static final Duration LONGEST = Duration.ofSeconds(10);

    @Option(
            names = "--loss",
            paramLabel = "PERCENT",
            converter = Units.Share.class,
            description = "Datagrams lost, each way. Default: 20%%.")
    double loss = 0.2;

    @Option(names = "--delay", paramLabel = "TIME", description = "One-way delay. Default: 50ms.")
    Duration delay = Duration.ofMillis(50);

    @Option(
            names = "--jitter",
            paramLabel = "TIME",
            description = "How far the delay varies, up and down. Default: 5ms.")
    Duration jitter = Duration.ofMillis(5);

    @Option(
            names = "--duplicate",
            paramLabel = "PERCENT",
            converter = Units.Share.class,
            description = "Datagrams that arrive twice. Default: 2%%.")
    double duplicate = 0.02;

    @Option(
            names = "--reorder",
            paramLabel = "PERCENT",
            converter = Units.Share.class,
            description = "Datagrams held back by 40ms, so that others overtake them. Default: 2%%.")
    double reorder = 0.02;

    @Option(names = "--seed", paramLabel = "NUMBER", description = "Seeds the link's dice. Default: 1.")
    long seed = 1;

    Link link() {
        Failure.require(delay.compareTo(LONGEST) <= 0, "--delay must be 10s or less");
        Failure.require(jitter.compareTo(LONGEST) <= 0, "--jitter must be 10s or less");
        return Link.perfect()
                .withLoss(loss)
                .withDelay(delay)
                .withJitter(jitter)
                .withDuplication(duplicate)
                .withReordering(reorder, HOLD_BACK);
    }

    /** Returns the longest that the link can hold a datagram. */
    Duration worstDelay() {
        return delay.plus(jitter).plus(HOLD_BACK);
    }

    String describe() {
        return Text.format(
                "%s loss, %s delay, %s jitter, %s duplicated, %s reordered (seed %d)",
                Units.percent(loss),
                Units.describe(delay),
                Units.describe(jitter),
                Units.percent(duplicate),
                Units.percent(reorder),
                seed);
    }

    Json toJson() {
        return new Json()
                .put("loss", loss)
                .put("delayMs", Units.millis(delay))
                .put("jitterMs", Units.millis(jitter))
                .put("duplicate", duplicate)
                .put("reorder", reorder)
                .put("seed", seed);
    }
}
