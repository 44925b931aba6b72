package dev.windlass.samples.arena;

import dev.windlass.samples.cli.CtrlC;
import dev.windlass.samples.cli.Failure;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** {@code windlass arena}: a server, its bots and a window, in one process. */
@Command(
        name = "arena",
        description = "Play a small shooter against bots, and change the network while you play.",
        subcommands = {ArenaServeCommand.class, ArenaJoinCommand.class, ArenaFindCommand.class})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ArenaCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    Play play;

    @Mixin
    HostOptions options;

    @Override
    public void run() {
        play.check();
        CompletableFuture<Boolean> quit = new CompletableFuture<>();
        CompletableFuture<Boolean> played = new CompletableFuture<>();
        try (CtrlC ctrlC = new CtrlC();
                Host host = new Host(options, spec.commandLine().getOut())) {
            ctrlC.onPress(() -> quit.complete(true));
            InetSocketAddress server = host.address();
            CompletableFuture<Void> hosting = CompletableFuture.runAsync(
                            () -> host.run(played::isDone), task -> new Thread(task, "arena-server").start())
                    .whenComplete((unused, failure) -> quit.complete(true));
            try {
                play.run(
                        options.server.transport().provider(),
                        new InetSocketAddress(server.getAddress(), 0),
                        (endpoint, join) -> endpoint.connect(server, join),
                        quit);
            } finally {
                played.complete(true);
                hosting.join();
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Refuses {@code arena --bots 9 serve}, whose option would otherwise be ignored. */
    static void requireOptionsAfter(CommandSpec subcommand) {
        CommandSpec arena = Objects.requireNonNull(subcommand.parent());
        for (OptionSpec option : arena.commandLine().getParseResult().matchedOptions()) {
            Failure.require(option.inherited(), "put " + option.longestName() + " after '" + subcommand.name() + "'");
        }
    }
}
