package dev.windlass.samples.probe;

import dev.windlass.samples.cli.Failure;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The {@code --timeout} option of both ends. */
final class TimeoutOption {
    @Option(names = "--timeout", paramLabel = "TIME", description = "How long to wait for a silent peer. Default: 5s.")
    Duration timeout = Duration.ofSeconds(5);

    Duration value() {
        Failure.require(
                timeout.toMillis() >= 100 && timeout.compareTo(Duration.ofDays(1)) <= 0,
                "--timeout must be from 100ms to 24h");
        return timeout;
    }
}
