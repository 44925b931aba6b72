package dev.windlass.reliability.behaviour;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.PacketHeader;
import java.net.SocketAddress;
import java.nio.ByteBuffer;

/** A datagram that a {@link Tap} saw, with the peer that it went to or came from. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Datagram(byte[] bytes, SocketAddress peer, long atNanos) {
    // The packet types of docs/protocol.md.
    static final int HELLO = 1;
    static final int REPLY = 2;
    static final int COOKIE = 3;
    static final int REFUSAL = 4;
    static final int RESET = 5;
    static final int SEALED = 16;

    int size() {
        return bytes.length;
    }

    PacketHeader header() {
        PacketHeader header = new PacketHeader();
        assertTrue(header.wrap(ByteBuffer.wrap(bytes)), "a datagram without a header");
        return header;
    }

    boolean is(int type) {
        return header().type() == type;
    }

    boolean contains(byte[] part) {
        return new String(bytes, ISO_8859_1).contains(new String(part, ISO_8859_1));
    }
}
