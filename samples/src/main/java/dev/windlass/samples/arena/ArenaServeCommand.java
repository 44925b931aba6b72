package dev.windlass.samples.arena;

import dev.windlass.samples.cli.CtrlC;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Run the server and its bots, with no window, until Ctrl-C.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ArenaServeCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    HostOptions options;

    @Override
    public void run() {
        ArenaCommand.requireOptionsAfter(spec);
        try (CtrlC ctrlC = new CtrlC();
                Host host = new Host(options, spec.commandLine().getOut())) {
            host.run(ctrlC::isPressed);
        }
    }
}
