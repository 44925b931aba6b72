package dev.windlass.samples.arena.net;

import dev.windlass.reliability.DiscoveredServer;
import dev.windlass.reliability.Endpoint;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Finds arenas. The other half is {@code discoverable} in {@link ArenaServer#builder}. */
public final class Finder {
    private static final Duration PATIENCE = Duration.ofMillis(700);

    private Finder() {}

    /** Asks at a port of this machine, or of the whole LAN, and keeps the servers that play this version. */
    public static CompletableFuture<List<DiscoveredServer>> find(Endpoint endpoint, int port, boolean lan) {
        var search = lan
                ? endpoint.discover(port, PATIENCE)
                : endpoint.discover(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), PATIENCE);
        return search.toCompletableFuture()
                .thenApply(servers -> servers.stream()
                        .filter(server -> server.description().startsWith(Protocol.VERSION))
                        .toList());
    }
}
