package dev.windlass.reliability.support;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;
import java.util.Objects;
import javax.crypto.KeyAgreement;
import org.jspecify.annotations.Nullable;

/** The JDK's X25519 over raw keys, encoded as in RFC 7748. */
public final class X25519 {
    /** The size of a private key, a public key and a shared secret. */
    public static final int KEY_BYTES = 32;

    private static final BigInteger BASE_POINT = BigInteger.valueOf(9);

    private X25519() {}

    /** Returns a new private key. Any 32 bytes will do: the JDK clamps them at each use. */
    public static byte[] newPrivateKey(SecureRandom random) {
        byte[] key = new byte[KEY_BYTES];
        random.nextBytes(key);
        return key;
    }

    /** Returns the public half of a key, at the cost of one scalar multiplication. */
    public static byte[] publicKey(byte[] privateKey) {
        return Objects.requireNonNull(multiply(privateKey, BASE_POINT));
    }

    /** Returns the shared secret, or null if the peer's key has the wrong length or is a point of low order. */
    public static byte @Nullable [] agree(byte[] privateKey, byte[] publicKey) {
        if (publicKey.length != KEY_BYTES) {
            return null;
        }
        byte[] bigEndian = new byte[KEY_BYTES];
        for (int i = 0; i < KEY_BYTES; i++) {
            bigEndian[i] = publicKey[KEY_BYTES - 1 - i];
        }
        bigEndian[0] &= 0x7f; // RFC 7748, section 5: the top bit is ignored.
        return multiply(privateKey, new BigInteger(1, bigEndian));
    }

    private static byte @Nullable [] multiply(byte[] scalar, BigInteger point) {
        if (scalar.length != KEY_BYTES) {
            throw new IllegalArgumentException("A private key has " + KEY_BYTES + " bytes, not " + scalar.length);
        }
        try {
            KeyFactory keys = KeyFactory.getInstance("XDH");
            KeyAgreement agreement = KeyAgreement.getInstance("XDH");
            agreement.init(keys.generatePrivate(new XECPrivateKeySpec(NamedParameterSpec.X25519, scalar)));
            PublicKey peer = keys.generatePublic(new XECPublicKeySpec(NamedParameterSpec.X25519, point));
            try {
                agreement.doPhase(peer, true);
            } catch (InvalidKeyException lowOrder) {
                return null;
            }
            return agreement.generateSecret();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime has no X25519: add the module jdk.crypto.ec", e);
        }
    }
}
