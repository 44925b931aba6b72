package dev.windlass.reliability.handshake;

import static dev.windlass.reliability.support.X25519.KEY_BYTES;

import dev.windlass.reliability.support.X25519;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The server's side of the handshake that {@link NoiseInitiator} draws. One responder answers every client. */
public final class NoiseResponder {
    private final byte[] staticPrivate;
    private final byte[] staticPublic;

    /** Answers as the holder of this long-term key. */
    public NoiseResponder(byte[] staticPrivate) {
        this.staticPrivate = staticPrivate.clone();
        this.staticPublic = X25519.publicKey(staticPrivate);
    }

    /**
     * Answers a hello, at the cost of three scalar multiplications. The ephemeral key must be fresh. Returns null if
     * the hello is too short or its key is a point of low order.
     */
    public @Nullable Result respond(byte[] prologue, byte[] ephemeralPrivate, byte[] hello, byte[] replyPayload) {
        if (hello.length < KEY_BYTES) {
            return null;
        }
        byte[] clientEphemeral = Arrays.copyOf(hello, KEY_BYTES);
        byte[] ee = X25519.agree(ephemeralPrivate, clientEphemeral);
        if (ee == null) {
            return null;
        }
        byte[] es = X25519.agree(staticPrivate, clientEphemeral);
        if (es == null) {
            return null;
        }
        byte[] ephemeralPublic = X25519.publicKey(ephemeralPrivate);
        SymmetricState state =
                new SymmetricState(prologue, clientEphemeral, Arrays.copyOfRange(hello, KEY_BYTES, hello.length));
        state.mixHash(ephemeralPublic);
        state.mixKey(ee);
        byte[] sealedStatic = state.encryptAndHash(staticPublic);
        state.mixKey(es);
        byte[] sealedPayload = state.encryptAndHash(replyPayload);
        byte[] message = ByteBuffer.allocate(KEY_BYTES + sealedStatic.length + sealedPayload.length)
                .put(ephemeralPublic)
                .put(sealedStatic)
                .put(sealedPayload)
                .array();
        return new Result(message, state.split(false));
    }

    /** The answer to a hello. */
    public static final class Result {
        private final byte[] message;
        private final SessionKeys keys;

        private Result(byte[] message, SessionKeys keys) {
            this.message = message;
            this.keys = keys;
        }

        /** Returns the reply to send: 96 bytes more than its payload. */
        public byte[] message() {
            return message;
        }

        /** Returns the server's keys. */
        public SessionKeys keys() {
            return keys;
        }
    }
}
