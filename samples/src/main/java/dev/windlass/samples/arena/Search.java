package dev.windlass.samples.arena;

import dev.windlass.core.spi.TransportProvider;
import dev.windlass.reliability.DiscoveredServer;
import dev.windlass.reliability.Endpoint;
import dev.windlass.samples.arena.net.Finder;
import dev.windlass.samples.cli.Addresses;
import dev.windlass.samples.cli.Failure;
import dev.windlass.samples.cli.Text;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import picocli.CommandLine.Option;

/** Where to look for servers. */
final class Search {
    @Option(names = "--lan", description = "Search the local networks, by broadcast. Default: this machine only.")
    boolean lan;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = Addresses.Port.class,
            description = "The UDP port to search. Default: 7777.")
    int port = 7777;

    /** Returns at least one server, or fails. */
    List<DiscoveredServer> run(TransportProvider transport) {
        Failure.require(port != 0, "--port must be from 1 to 65535 for a search");
        InetSocketAddress local =
                lan ? new InetSocketAddress(0) : new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (Endpoint endpoint = Endpoint.builder().transport(transport).open(local)) {
            endpoint.start();
            List<DiscoveredServer> found = Finder.find(endpoint, port, lan).join();
            if (found.isEmpty()) {
                throw new Failure("no arena answered at port " + port
                        + (lan
                                ? " on the LAN; start one with 'windlass arena serve --bind 0.0.0.0'"
                                : " of this machine; start one with 'windlass arena serve', or search with --lan"));
            }
            return found;
        }
    }

    static String describe(DiscoveredServer server) {
        return Addresses.describe(server.address()) + "  " + Text.printable(server.description());
    }
}
