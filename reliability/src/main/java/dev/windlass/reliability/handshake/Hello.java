package dev.windlass.reliability.handshake;

import dev.windlass.reliability.support.X25519;
import dev.windlass.reliability.wire.ClearPacket;
import dev.windlass.reliability.wire.PacketType;
import dev.windlass.reliability.wire.Parameters;
import dev.windlass.reliability.wire.WireReader;
import dev.windlass.reliability.wire.WireWriter;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The body of a hello: the version in two bytes, then a cookie (empty at first) and the Noise message as blocks. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Hello(byte[] cookie, byte[] noise) {
    static final int COOKIE_BYTES = 16;

    /** Binds the handshake to this protocol and version. */
    static byte[] prologue() {
        return ("Windlass " + ClearPacket.VERSION).getBytes(StandardCharsets.US_ASCII);
    }

    byte[] write(int connectionId, int addressIndex) {
        WireWriter body = ClearPacket.newBody();
        body.writeFixed(ClearPacket.VERSION, 2);
        body.writeBlock(cookie);
        body.writeBlock(noise);
        return ClearPacket.write(PacketType.HELLO, connectionId, addressIndex, body);
    }

    /** Returns null for another version, of which nothing else can be read. */
    static @Nullable Hello read(WireReader in) {
        if (in.readFixed(2) != ClearPacket.VERSION) {
            return null;
        }
        return new Hello(
                in.readBlock(COOKIE_BYTES, "a cookie's length"),
                in.readBlock(ClearPacket.REQUEST_BYTES, "a hello's length"));
    }

    /** Returns the client's parameters, which follow its ephemeral key in the clear. */
    Parameters parameters() {
        WireReader in = new WireReader(noise);
        in.skip(X25519.KEY_BYTES);
        return Parameters.read(in);
    }
}
