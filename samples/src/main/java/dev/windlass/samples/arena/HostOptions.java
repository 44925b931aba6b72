package dev.windlass.samples.arena;

import dev.windlass.samples.cli.ServerOptions;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What a server runs, and where. */
final class HostOptions {
    @Option(names = "--bots", paramLabel = "COUNT", description = "How many bots play, up to 15. Default: 4.")
    int bots = 4;

    @Option(names = "--seed", paramLabel = "NUMBER", description = "Picks the level. Default: 1.")
    long seed = 1;

    @Mixin
    ServerOptions server = new ServerOptions();
}
