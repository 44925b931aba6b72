package dev.windlass.reliability.session;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.ServerKey;
import dev.windlass.reliability.handshake.Agreement;
import dev.windlass.reliability.handshake.Dialer;
import dev.windlass.reliability.handshake.NoiseInitiator;
import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.wire.WireReader;
import java.net.SocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An outbound connection until the server has answered. */
final class Dialing {
    private final Session session;
    private final Dialer dialer;
    private final ConnectOptions options;

    /** Counted from the first poll, so that a program may connect and then load a level. */
    private long giveUpNanos = Nanos.NEVER;

    Dialing(Session session, NoiseInitiator noise, ConnectOptions options) {
        this.session = session;
        this.options = options;
        Settings settings = session.commons.settings;
        dialer = new Dialer(
                noise,
                settings.parameters().forConnection(session.localId, new byte[0]),
                settings.connectTimeout().toNanos());
    }

    void onResolved(List<SocketAddress> addresses) {
        dialer.onResolved(addresses);
    }

    void onPacket(PacketHeader header, WireReader body, long nowNanos) {
        Agreement agreement = dialer.onPacket(header, body, nowNanos);
        if (agreement == null) {
            return;
        }
        List<ServerKey> pins = options.serverKeys();
        if (pins.isEmpty() || pins.contains(agreement.serverKey())) {
            session.onAgreed(agreement, options.payload(), nowNanos);
        } else {
            session.end(Ending.keyMismatch(agreement.serverKey()));
        }
    }

    /** Puts a hello in the outbound buffer and returns where it goes, or null if none is due. */
    @Nullable
    SocketAddress poll(long nowNanos) {
        giveUpNanos = Math.min(
                giveUpNanos,
                nowNanos + session.commons.settings.connectTimeout().toNanos());
        byte[] hello = dialer.pollHello(nowNanos);
        if (hello == null) {
            return null;
        }
        session.commons.workspace.outbound.clear().put(hello).flip();
        return dialer.target();
    }

    void onTimer(long nowNanos) {
        if (nowNanos >= giveUpNanos) {
            session.end(
                    dialer.refusingVersion() >= 0
                            ? Ending.versionMismatch(dialer.refusingVersion())
                            : Ending.unanswered(
                                    session.address,
                                    session.commons,
                                    !dialer.addresses().isEmpty()));
        }
    }

    long deadlineNanos() {
        return Math.min(giveUpNanos, dialer.deadlineNanos());
    }
}
