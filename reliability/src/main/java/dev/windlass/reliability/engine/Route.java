package dev.windlass.reliability.engine;

import dev.windlass.reliability.session.Session;
import dev.windlass.reliability.support.DeadlineHeap;
import java.net.SocketAddress;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** A session's place in the engine: its timer, the peers it has sent to, and a datagram that the transport refused. */
final class Route extends DeadlineHeap.Node {
    final Session session;
    final ArrayList<SocketAddress> peers = new ArrayList<>(1);

    @Nullable
    SocketAddress lastPeer;

    byte @Nullable [] blocked;
    long blockedSinceNanos;

    Route(Session session) {
        this.session = session;
    }
}
