package dev.windlass.samples.arena;

import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.DiscoveredServer;
import dev.windlass.samples.cli.ClientOptions;
import dev.windlass.samples.cli.CtrlC;
import dev.windlass.samples.cli.Failure;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

@Command(name = "join", description = "Open a window on a server's game.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ArenaJoinCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "HOST:PORT", arity = "0..1", description = "The server. Default: search for one.")
    @Nullable
    InetSocketAddress address;

    @Mixin
    Play play;

    @Mixin
    Search search;

    @Mixin
    ClientOptions options;

    @Override
    public void run() {
        ArenaCommand.requireOptionsAfter(spec);
        ParseResult typed = spec.commandLine().getParseResult();
        Failure.require(
                address == null || !(search.lan || typed.hasMatchedOption("--port")),
                "--lan and --port are for a search; they cannot go with HOST:PORT");
        play.check();
        if (address != null) {
            play(address, join -> join);
        } else {
            // Pinning makes sure that the game is with the server that answered. --server-key replaces this pin.
            DiscoveredServer found = findOne();
            play((InetSocketAddress) found.address(), join -> join.withServerKey(found.serverKey()));
        }
    }

    private void play(InetSocketAddress server, UnaryOperator<ConnectOptions> pin) {
        CompletableFuture<Boolean> quit = new CompletableFuture<>();
        try (CtrlC ctrlC = new CtrlC()) {
            ctrlC.onPress(() -> quit.complete(true));
            play.run(
                    options.transport().provider(),
                    options.localAddress(server),
                    (endpoint, join) -> options.connect(endpoint, server, pin.apply(join)),
                    quit);
        }
    }

    private DiscoveredServer findOne() {
        List<DiscoveredServer> found = search.run(options.transport().provider());
        found.forEach(server -> spec.commandLine().getOut().println("found " + Search.describe(server)));
        if (found.size() > 1) {
            throw new Failure("several servers answered; name one, as in 'windlass arena join HOST:PORT'");
        }
        return found.get(0);
    }
}
