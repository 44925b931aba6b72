package dev.windlass.reliability.protect;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * One AES-256-GCM key, as the Noise specification uses it (section 12.4). It keeps its own {@link Cipher}, because
 * the JDK expands the key again whenever a cipher changes keys. For one thread at a time.
 */
public final class Aead {
    /** What encryption adds to the length. */
    public static final int TAG_BYTES = 16;

    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final long REKEY_NONCE = -1L;

    private final SecretKeySpec key;
    private final Cipher cipher;
    private final ByteBuffer nonce = ByteBuffer.allocate(NONCE_BYTES);

    /** Copies the key. */
    public Aead(byte[] key) {
        if (key.length != KEY_BYTES) {
            throw new IllegalArgumentException("A key has " + KEY_BYTES + " bytes, not " + key.length);
        }
        this.key = new SecretKeySpec(key, "AES");
        try {
            this.cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime has no AES-GCM", e);
        }
    }

    /** Encrypts the start of {@code plain} to {@code out[outOffset..]}, and returns the length written. */
    public int encrypt(long counter, byte[] ad, int adLength, byte[] plain, int length, byte[] out, int outOffset) {
        try {
            start(Cipher.ENCRYPT_MODE, counter, ad, adLength);
            return cipher.doFinal(plain, 0, length, out, outOffset);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot encrypt " + length + " bytes", e);
        }
    }

    /** Decrypts to the start of {@code plain}, and returns the length; -1 if it is not authentic or does not fit. */
    public int decrypt(long counter, byte[] ad, int adLength, byte[] in, int offset, int length, byte[] plain) {
        if (length < TAG_BYTES || length - TAG_BYTES > plain.length) {
            return -1;
        }
        try {
            start(Cipher.DECRYPT_MODE, counter, ad, adLength);
            return cipher.doFinal(in, offset, length, plain, 0);
        } catch (AEADBadTagException forged) {
            return -1;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot decrypt " + length + " bytes", e);
        }
    }

    /** Returns the key that follows this one: REKEY in section 4.2 of the Noise specification. Call it once. */
    Aead rekey() {
        byte[] zeros = new byte[KEY_BYTES];
        byte[] sealed = new byte[KEY_BYTES + TAG_BYTES];
        encrypt(REKEY_NONCE, zeros, 0, zeros, KEY_BYTES, sealed, 0);
        return new Aead(Arrays.copyOf(sealed, KEY_BYTES));
    }

    private void start(int mode, long counter, byte[] ad, int adLength) throws GeneralSecurityException {
        nonce.putLong(NONCE_BYTES - Long.BYTES, counter);
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce.array()));
        cipher.updateAAD(ad, 0, adLength);
    }
}
