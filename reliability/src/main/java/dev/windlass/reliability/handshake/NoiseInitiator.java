package dev.windlass.reliability.handshake;

import static dev.windlass.reliability.protect.Aead.TAG_BYTES;
import static dev.windlass.reliability.support.X25519.KEY_BYTES;

import dev.windlass.reliability.support.X25519;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The client's side of one {@code Noise_NX_25519_AESGCM_SHA256} handshake.
 *
 * <pre>{@code
 * hello  -> e              e (32), payload in the clear
 * reply  <- e, ee, s, es   e (32), sealed s (48), sealed payload (16 + its length)
 * }</pre>
 */
public final class NoiseInitiator {
    private static final int PAYLOAD_OFFSET = KEY_BYTES + KEY_BYTES + TAG_BYTES;

    private final byte[] prologue;
    private final byte[] ephemeralPrivate;
    private final byte[] ephemeralPublic;
    private byte @Nullable [] helloPayload;

    /** Starts a handshake. The ephemeral key must be fresh, and serve no other. */
    public NoiseInitiator(byte[] prologue, byte[] ephemeralPrivate) {
        this.prologue = prologue.clone();
        this.ephemeralPrivate = ephemeralPrivate.clone();
        this.ephemeralPublic = X25519.publicKey(ephemeralPrivate);
    }

    /** Returns the first message. Call it once, and retransmit the same bytes. */
    public byte[] writeHello(byte[] payload) {
        if (helloPayload != null) {
            throw new IllegalStateException("The hello is already written: send the same bytes again");
        }
        helloPayload = payload.clone();
        return ByteBuffer.allocate(KEY_BYTES + payload.length)
                .put(ephemeralPublic)
                .put(payload)
                .array();
    }

    /** Reads the second message, or returns null if it is not authentic. Neither outcome changes this initiator. */
    public @Nullable Result readReply(byte[] message) {
        if (helloPayload == null) {
            throw new IllegalStateException("Write the hello before reading a reply");
        }
        if (message.length < PAYLOAD_OFFSET + TAG_BYTES) {
            return null;
        }
        byte[] serverEphemeral = Arrays.copyOf(message, KEY_BYTES);
        byte[] ee = X25519.agree(ephemeralPrivate, serverEphemeral);
        if (ee == null) {
            return null;
        }
        SymmetricState state = new SymmetricState(prologue, ephemeralPublic, helloPayload);
        state.mixHash(serverEphemeral);
        state.mixKey(ee);
        byte[] serverStatic = state.decryptAndHash(Arrays.copyOfRange(message, KEY_BYTES, PAYLOAD_OFFSET));
        if (serverStatic == null) {
            return null;
        }
        byte[] es = X25519.agree(ephemeralPrivate, serverStatic);
        if (es == null) {
            return null;
        }
        state.mixKey(es);
        byte[] payload = state.decryptAndHash(Arrays.copyOfRange(message, PAYLOAD_OFFSET, message.length));
        return payload == null ? null : new Result(payload, serverStatic, state.split(true));
    }

    /** What an authentic reply holds. */
    public static final class Result {
        private final byte[] payload;
        private final byte[] serverPublicKey;
        private final SessionKeys keys;

        private Result(byte[] payload, byte[] serverPublicKey, SessionKeys keys) {
            this.payload = payload;
            this.serverPublicKey = serverPublicKey;
            this.keys = keys;
        }

        /** Returns the reply's decrypted payload. */
        public byte[] payload() {
            return payload;
        }

        /** Returns the key whose secret the sender has proved to hold. Whether to trust it is the caller's choice. */
        public byte[] serverPublicKey() {
            return serverPublicKey;
        }

        /** Returns the client's keys. */
        public SessionKeys keys() {
            return keys;
        }
    }
}
