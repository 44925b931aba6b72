package dev.windlass.reliability.handshake;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.windlass.reliability.protect.Aead;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** The transcript hash and key chain of one handshake: section 5.2 of the Noise specification. */
final class SymmetricState {
    private static final int HASH_BYTES = 32;
    private static final byte[] PROTOCOL = Arrays.copyOf("Noise_NX_25519_AESGCM_SHA256".getBytes(US_ASCII), HASH_BYTES);

    private final MessageDigest sha256;
    private final Mac hmac;
    private byte[] hash = PROTOCOL;
    private byte[] chainingKey = PROTOCOL;
    private @Nullable Aead key;

    /** Starts from the first message, {@code -> e}, whose payload is in the clear. */
    SymmetricState(byte[] prologue, byte[] initiatorEphemeral, byte[] helloPayload) {
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
            hmac = Mac.getInstance("HmacSHA256");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime has no SHA-256", e);
        }
        mixHash(prologue);
        mixHash(initiatorEphemeral);
        mixHash(helloPayload);
    }

    void mixHash(byte[] data) {
        sha256.update(hash);
        hash = sha256.digest(data);
    }

    void mixKey(byte[] sharedSecret) {
        byte[][] outputs = hkdf(sharedSecret);
        chainingKey = outputs[0];
        key = new Aead(outputs[1]);
    }

    byte[] encryptAndHash(byte[] plain) {
        byte[] sealed = new byte[plain.length + Aead.TAG_BYTES];
        takeKey().encrypt(0, hash, HASH_BYTES, plain, plain.length, sealed, 0);
        mixHash(sealed);
        return sealed;
    }

    /** Returns null if the bytes, which are at least a tag long, are not authentic. */
    byte @Nullable [] decryptAndHash(byte[] sealed) {
        byte[] plain = new byte[sealed.length - Aead.TAG_BYTES];
        if (takeKey().decrypt(0, hash, HASH_BYTES, sealed, 0, sealed.length, plain) < 0) {
            return null;
        }
        mixHash(sealed);
        return plain;
    }

    SessionKeys split(boolean initiator) {
        byte[][] keys = hkdf(new byte[0]);
        return initiator ? new SessionKeys(keys[0], keys[1]) : new SessionKeys(keys[1], keys[0]);
    }

    /** NX uses each key once, which is why the nonce is always 0. */
    private Aead takeKey() {
        Aead taken = key;
        if (taken == null) {
            throw new IllegalStateException("Each encryption needs a mixKey before it");
        }
        key = null;
        return taken;
    }

    private byte[][] hkdf(byte[] input) {
        try {
            hmac.init(new SecretKeySpec(chainingKey, "HmacSHA256"));
            hmac.init(new SecretKeySpec(hmac.doFinal(input), "HmacSHA256"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("HMAC refused a key of " + HASH_BYTES + " bytes", e);
        }
        byte[] first = hmac.doFinal(new byte[] {1});
        hmac.update(first);
        return new byte[][] {first, hmac.doFinal(new byte[] {2})};
    }
}
