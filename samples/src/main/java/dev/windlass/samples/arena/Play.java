package dev.windlass.samples.arena;

import dev.windlass.core.spi.TransportProvider;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.Endpoint;
import dev.windlass.samples.arena.net.ArenaClient;
import dev.windlass.samples.arena.net.Protocol;
import dev.windlass.samples.arena.view.ArenaWindow;
import dev.windlass.samples.arena.view.Weather;
import dev.windlass.samples.cli.Failure;
import dev.windlass.samples.cli.Text;
import dev.windlass.samples.cli.Units;
import dev.windlass.testkit.Impaired;
import java.awt.AWTError;
import java.awt.EventQueue;
import java.awt.GraphicsEnvironment;
import java.awt.HeadlessException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A person's side of the game: the options, the endpoint and the window. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Play {
    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    @Option(names = "--name", paramLabel = "NAME", description = "What the others see. Default: guest.")
    String name = "guest";

    @Option(
            names = "--loss",
            paramLabel = "PERCENT",
            converter = Units.Share.class,
            description = "Datagrams lost at first, each way, up to 50%%. Default: 0%%.")
    double loss;

    @Option(names = "--delay", paramLabel = "TIME", description = "One-way delay at first, up to 250ms. Default: 0ms.")
    Duration delay = Duration.ZERO;

    /** Fails on a bad option or a missing display, before anything is started. */
    void check() {
        Failure.require(Protocol.NAME.matcher(name).matches(), "--name: " + Protocol.NAME_RULE);
        Failure.require(loss <= Weather.MOST_LOSS_PERCENT / 100.0, "--loss must be 50% or less");
        Failure.require(
                delay.compareTo(Duration.ofMillis(Weather.MOST_DELAY_MILLIS)) <= 0, "--delay must be 250ms or less");
        try {
            GraphicsEnvironment.getLocalGraphicsEnvironment().getDefaultScreenDevice();
        } catch (HeadlessException | AWTError | LinkageError e) {
            throw new Failure("there is no display to open a window on"
                    + (e instanceof HeadlessException ? "" : " (" + e.getMessage() + ")")
                    + "; 'windlass arena serve' runs the server and its bots without one");
        }
    }

    /** Opens the window, and plays until it is closed, the connection ends or {@code quit} completes. */
    void run(
            TransportProvider transport,
            InetSocketAddress local,
            BiConsumer<Endpoint, ConnectOptions> connect,
            CompletableFuture<Boolean> quit) {
        Weather weather = new Weather((int) Math.round(loss * 100), (int) delay.toMillis());
        ArenaClient client = new ArenaClient();
        ArenaWindow window = CompletableFuture.supplyAsync(
                        () -> ArenaWindow.open(client, weather, () -> quit.complete(true)), EventQueue::invokeLater)
                .join();
        try (Endpoint endpoint = client.builder()
                .transport(Impaired.wrap(transport, weather::link, weather::link, 1))
                .linger(Duration.ofSeconds(1))
                .open(local)) {
            // Callbacks run on Swing's thread, between frames. I/O has its own, so a slow frame delays no ack.
            endpoint.start(EventQueue::invokeLater);
            connect.accept(endpoint, ArenaClient.joinAs(name));
            CompletableFuture.anyOf(quit, client.ended()).join();
            if (!quit.isDone()) {
                Disconnect end = client.ended().join();
                if (end.reason() != DisconnectReason.CLOSED) {
                    throw new Failure("cannot play: " + end.detail() + " (" + end.reason() + ")");
                }
                spec.commandLine().getErr().println("the game is over: " + Text.printable(end.detail()));
            }
        } finally {
            EventQueue.invokeLater(window::close);
        }
    }
}
