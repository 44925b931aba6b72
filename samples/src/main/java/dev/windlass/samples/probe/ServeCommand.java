package dev.windlass.samples.probe;

import dev.windlass.reliability.Endpoint;
import dev.windlass.samples.cli.CtrlC;
import dev.windlass.samples.cli.Failure;
import dev.windlass.samples.cli.ServerOptions;
import java.io.PrintWriter;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code windlass serve}. */
@Command(name = "serve", description = "Run an echo server for 'windlass probe', until Ctrl-C.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ServeCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    ServerOptions options;

    @Mixin
    TimeoutOption timeout;

    @Override
    public void run() {
        PrintWriter out = spec.commandLine().getOut();
        Endpoint.Builder builder =
                Endpoint.builder().listener(new Echo(out::println)).idleTimeout(timeout.value());
        try (CtrlC ctrlC = new CtrlC();
                Endpoint server = options.listen(builder)) {
            options.announce(server, out);
            while (!ctrlC.isPressed()) {
                server.poll(Duration.ofMillis(100));
                Failure.requireRunning(server);
            }
            server.connections().forEach(client -> client.close(0, "the server is shutting down"));
        }
    }
}
