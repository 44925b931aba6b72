package dev.windlass.reliability.engine;

import dev.windlass.core.spi.Transport;
import dev.windlass.reliability.session.Commons;
import dev.windlass.reliability.session.Session;
import dev.windlass.reliability.support.DeadlineHeap;
import dev.windlass.reliability.support.LongMap;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds sessions by connection ID, by reset token and by deadline, and counts who uses each of the transport's peers. */
final class RouteTable {
    private static final int MOST_PEERS_PER_ROUTE = 16;

    private final Commons commons;
    private final Transport transport;
    private final LongMap<Route> byLocalId = new LongMap<>();
    private final LongMap<Route> byResetToken = new LongMap<>();
    private final DeadlineHeap<Route> timers = new DeadlineHeap<>();
    private final Map<SocketAddress, Integer> peerUsers = new HashMap<>();

    RouteTable(Commons commons, Transport transport) {
        this.commons = commons;
        this.transport = transport;
    }

    /** Inbound IDs are even and outbound ones odd, so that dialling need not look at open handshakes. */
    static boolean isInbound(int localId) {
        return (localId & 1) == 0;
    }

    int unusedId(boolean inbound) {
        while (true) {
            int id = commons.random.nextInt() << 1 | (inbound ? 0 : 1);
            if (byLocalId.get(id) == null) {
                return id;
            }
        }
    }

    boolean isEmpty() {
        return byLocalId.isEmpty();
    }

    Route add(Session session) {
        Route route = new Route(session);
        byLocalId.put(session.localId(), route);
        return route;
    }

    @Nullable
    Route find(int localId) {
        return byLocalId.get(localId);
    }

    /** Returns every session that has a route, oldest first. */
    List<Session> sessions() {
        return Arrays.stream(byLocalId.sortedKeys())
                .mapToObj(id -> Objects.requireNonNull(byLocalId.get(id)).session)
                .sorted(Comparator.comparingLong(session -> session.connection().id()))
                .toList();
    }

    void indexResetToken(Route route) {
        byte[] token = route.session.resetToken();
        if (token.length > 0) {
            byResetToken.put(tokenKey(token), route);
        }
    }

    /** Returns the session whose token has the same first half. */
    @Nullable
    Session findByResetToken(byte[] token) {
        Route route = byResetToken.get(tokenKey(token));
        return route == null ? null : route.session;
    }

    void schedule(Route route, long deadlineNanos) {
        timers.schedule(route, deadlineNanos);
    }

    long nextDeadlineNanos() {
        return timers.nextDeadlineNanos();
    }

    void runTimers(long nowNanos) {
        for (Route route = timers.pollDue(nowNanos); route != null; route = timers.pollDue(nowNanos)) {
            route.session.onTimer(nowNanos);
        }
    }

    /** Notes that a route sends to a peer. */
    @SuppressWarnings("ReferenceEquality") // The same object nearly every time.
    void use(Route route, SocketAddress peer) {
        if (peer == route.lastPeer) {
            return;
        }
        route.lastPeer = peer;
        if (!route.peers.contains(peer)) {
            if (route.peers.size() == MOST_PEERS_PER_ROUTE) {
                release(route.peers.remove(route.session.isSettledAt(route.peers.get(0)) ? 1 : 0));
            }
            route.peers.add(peer);
            peerUsers.merge(peer, 1, Integer::sum);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(Route route) {
        byLocalId.remove(route.session.localId());
        byte[] token = route.session.resetToken();
        if (token.length > 0 && byResetToken.get(tokenKey(token)) == route) {
            byResetToken.remove(tokenKey(token));
        }
        timers.remove(route);
        route.peers.forEach(this::release);
    }

    void trim() {
        byLocalId.trim();
        byResetToken.trim();
        timers.trim();
    }

    private void release(SocketAddress peer) {
        if (peerUsers.computeIfPresent(peer, (key, users) -> users == 1 ? null : users - 1) == null) {
            transport.release(peer);
        }
    }

    private static long tokenKey(byte[] token) {
        return ByteBuffer.wrap(token).getLong();
    }
}
