package dev.windlass.samples.arena;

import dev.windlass.reliability.DiscoveredServer;
import dev.windlass.samples.cli.TransportOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "find", description = "List the servers on this machine, or on the LAN.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ArenaFindCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    Search search;

    @Mixin
    TransportOption transport;

    @Override
    public void run() {
        ArenaCommand.requireOptionsAfter(spec);
        for (DiscoveredServer server : search.run(transport.provider())) {
            spec.commandLine().getOut().println(Search.describe(server) + "  key " + server.serverKey());
        }
    }
}
