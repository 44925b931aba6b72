package dev.windlass.reliability.handshake;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.support.Addresses;
import dev.windlass.reliability.support.Nanos;
import dev.windlass.reliability.wire.PacketType;
import dev.windlass.reliability.wire.Parameters;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Tells a client that the server no longer knows its connection. The token derives from the server's identity, so it
 * survives a restart. Anyone can get its first half from another server with the same identity, so the second half also
 * covers the client's address. A client that has moved can match only the first, and then wants silence as further proof.
 */
public final class Resets {
    /** The size of a reset. Only a larger packet gets one, so it neither amplifies nor provokes another. */
    public static final int PACKET_BYTES = PacketHeader.MIN_LENGTH + Parameters.RESET_TOKEN_BYTES;

    private static final long INTERVAL_NANOS = Nanos.MILLISECOND;
    private static final int BURST = 4096;

    private final Tokens tokens;
    private long nextNanos;

    public Resets(byte[] privateKey) {
        tokens = new Tokens(privateKey, "Windlass reset");
    }

    /** Returns the answer to a sealed packet for an unknown connection, or null if too many were sent of late. */
    public byte @Nullable [] answer(int connectionId, SocketAddress client, long nowNanos) {
        if (nextNanos > nowNanos) {
            return null;
        }
        nextNanos = Math.max(nextNanos, nowNanos - BURST * INTERVAL_NANOS) + INTERVAL_NANOS;
        ByteBuffer out = ByteBuffer.allocate(PACKET_BYTES);
        PacketHeader.write(out, PacketType.RESET, connectionId, 0, 1);
        return out.put(token(connectionId, client)).array();
    }

    byte[] token(int connectionId, SocketAddress client) {
        // Other kinds of address name a transport's own session, which does not outlast a restart.
        String address = client instanceof InetSocketAddress ? Addresses.identify(client) : "";
        byte[] token = tokens.of(connectionId, address.getBytes(StandardCharsets.UTF_8));
        System.arraycopy(tokens.of(connectionId), 0, token, 0, Long.BYTES);
        return token;
    }
}
