package dev.windlass.reliability.engine;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.reliability.session.Commons;
import dev.windlass.reliability.session.Session;
import dev.windlass.reliability.support.Nanos;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Gives each connection that has something to send a turn at the transport, then sets its timer. */
final class Transmitter {
    private static final int PACKETS_PER_TURN = 32;
    private static final int MOST_TURNS = 16_384;
    private static final int MOST_PACKETS = 16_384;
    private static final long BLOCKED_RETRY_NANOS = Nanos.MILLISECOND;

    /** A blocked hello, challenge or close makes way after this long: no timeout is watching over those. */
    private static final long BLOCKED_PROBE_NANOS = 100 * Nanos.MILLISECOND;

    private final Commons commons;
    private final Transport transport;
    private final RouteTable routes;
    private final ByteBuffer datagram;

    Transmitter(Commons commons, Transport transport, RouteTable routes) {
        this.commons = commons;
        this.transport = transport;
        this.routes = routes;
        datagram = commons.workspace.outbound;
    }

    /** Sends what is due, up to a bound. */
    @SuppressWarnings("ReferenceEquality")
    void run() throws IOException {
        int packets = 0;
        for (int turns = 0; turns < MOST_TURNS && packets < MOST_PACKETS; turns++) {
            Route route;
            synchronized (commons.lock) {
                // Every pass ends here, so this catches whatever grew on a path without a check of its own.
                commons.roster.enforceMemoryLimit();
                Session session = commons.agenda.pollSendable();
                if (session == null) {
                    return;
                }
                route = routes.find(session.localId());
                if (route == null || route.session != session) {
                    continue;
                }
            }
            packets += takeTurn(route);
        }
    }

    /** Sends a datagram that belongs to no connection. If it cannot go it is dropped: its request will come again. */
    void sendLoose(byte[] bytes, SocketAddress to) throws IOException {
        transport.send(ByteBuffer.wrap(bytes), to);
    }

    private int takeTurn(Route route) throws IOException {
        long nowNanos = commons.clock.getAsLong();
        if (route.blocked != null && !retry(route, route.blocked, nowNanos)) {
            return 0;
        }
        for (int sent = 0; sent < PACKETS_PER_TURN; sent++) {
            SocketAddress to;
            synchronized (commons.lock) {
                to = route.session.pollDatagram(nowNanos);
                if (to == null) {
                    rest(route, route.session.deadlineNanos(nowNanos));
                    return sent;
                }
                routes.use(route, to);
            }
            int length = datagram.remaining();
            if (transport.send(datagram, to) == SendResult.BLOCKED) {
                route.blocked = new byte[length];
                datagram.clear().get(route.blocked);
                route.blockedSinceNanos = nowNanos;
                synchronized (commons.lock) {
                    rest(route, nowNanos + BLOCKED_RETRY_NANOS);
                }
                return sent;
            }
        }
        synchronized (commons.lock) {
            commons.agenda.addSendable(route.session);
        }
        return PACKETS_PER_TURN;
    }

    /** Offers a held datagram again, and returns whether the way is clear. */
    private boolean retry(Route route, byte[] blocked, long nowNanos) throws IOException {
        SocketAddress to = Objects.requireNonNull(route.lastPeer);
        boolean stillBlocked = transport.send(ByteBuffer.wrap(blocked), to) == SendResult.BLOCKED;
        synchronized (commons.lock) {
            boolean worthHolding = route.session.isSettledAt(to) && !route.session.hasEnded();
            if (stillBlocked && (worthHolding || nowNanos - route.blockedSinceNanos < BLOCKED_PROBE_NANOS)) {
                route.session.onBlocked(nowNanos);
                rest(route, nowNanos + BLOCKED_RETRY_NANOS);
                return false;
            }
        }
        route.blocked = null;
        return true;
    }

    private void rest(Route route, long deadlineNanos) {
        if (route.session.isFinished() && route.blocked == null) {
            routes.remove(route);
        } else {
            routes.schedule(route, deadlineNanos);
        }
    }
}
