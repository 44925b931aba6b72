package dev.windlass.reliability.engine;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.handshake.Resets;
import dev.windlass.reliability.session.Commons;
import dev.windlass.reliability.session.Session;
import dev.windlass.reliability.wire.ClearPacket;
import dev.windlass.reliability.wire.PacketType;
import dev.windlass.reliability.wire.ProtocolViolation;
import dev.windlass.reliability.wire.WireReader;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Sends each datagram where it belongs, cheapest checks first. What belongs nowhere is dropped and counted. */
final class Router {
    private final Commons commons;
    private final RouteTable routes;
    private final @Nullable Doorman doorman;
    private final Discovery discovery;
    private final ByteBuffer datagram;
    private final PacketHeader header;
    private final AtomicLong invalidPackets = new AtomicLong();

    Router(Commons commons, RouteTable routes, @Nullable Doorman doorman, Discovery discovery) {
        this.commons = commons;
        this.routes = routes;
        this.doorman = doorman;
        this.discovery = discovery;
        datagram = commons.workspace.inbound;
        header = commons.workspace.header;
    }

    long invalidPackets() {
        return invalidPackets.get();
    }

    /**
     * Takes the workspace's inbound datagram.
     *
     * @param prompt false if it may have waited out a pause of this process
     */
    void onDatagram(SocketAddress from, boolean prompt, long nowNanos) throws IOException {
        boolean valid;
        try {
            valid = datagram.limit() <= commons.settings.maxDatagramSize()
                    && header.wrap(datagram)
                    && route(from, prompt, nowNanos);
        } catch (ProtocolViolation e) {
            valid = false;
        }
        if (!valid) {
            invalidPackets.incrementAndGet();
        }
    }

    private boolean route(SocketAddress from, boolean prompt, long nowNanos) throws IOException {
        return switch (header.type()) {
            case PacketType.SEALED -> onSealed(from, prompt, nowNanos);
            case PacketType.HELLO -> onHello(from, nowNanos);
            case PacketType.REPLY, PacketType.COOKIE, PacketType.REFUSAL -> onAnswer(nowNanos);
            case PacketType.RESET -> onReset(nowNanos);
            case PacketType.DISCOVER -> discovery.onRequest(header, body(), from, nowNanos);
            case PacketType.ANNOUNCE -> discovery.onAnnouncement(header, body(), from);
            default -> false;
        };
    }

    private boolean onSealed(SocketAddress from, boolean prompt, long nowNanos) throws IOException {
        synchronized (commons.lock) {
            Route route = routes.find(header.connectionId());
            if (route != null) {
                return route.session.onSealedPacket(from, prompt, nowNanos);
            }
        }
        return doorman != null && doorman.onUnrouted(from, nowNanos);
    }

    private boolean onHello(SocketAddress from, long nowNanos) throws IOException {
        if (doorman != null) {
            doorman.onHello(body(), from, nowNanos);
        }
        return doorman != null;
    }

    private boolean onAnswer(long nowNanos) {
        WireReader body = body();
        synchronized (commons.lock) {
            Route route = RouteTable.isInbound(header.connectionId()) ? null : routes.find(header.connectionId());
            if (route != null) {
                route.session.onHandshakePacket(header, body, nowNanos);
                routes.indexResetToken(route);
            }
            return route != null;
        }
    }

    private boolean onReset(long nowNanos) {
        if (datagram.limit() != Resets.PACKET_BYTES) {
            return false;
        }
        byte[] token = new byte[Resets.PACKET_BYTES - PacketHeader.MIN_LENGTH];
        datagram.get(PacketHeader.MIN_LENGTH, token);
        synchronized (commons.lock) {
            Session session = routes.findByResetToken(token);
            return session != null && session.onReset(token, nowNanos);
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // The workspace allocates it.
    private WireReader body() {
        return ClearPacket.read(header, datagram.array(), datagram.limit());
    }
}
