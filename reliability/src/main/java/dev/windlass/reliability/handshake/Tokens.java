package dev.windlass.reliability.handshake;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Keyed digests: cookies, and the tokens that reset a connection. */
public final class Tokens {
    private static final String ALGORITHM = "HmacSHA256";

    private final Mac mac;

    /** Derives a key for one purpose from a secret. */
    public Tokens(byte[] secret, String purpose) {
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
            byte[] key = mac.doFinal(purpose.getBytes(StandardCharsets.US_ASCII));
            mac.init(new SecretKeySpec(key, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK lacks " + ALGORITHM, e);
        }
    }

    /** Returns 16 bytes that only the secret's holder can work out from a number and some bytes. */
    public byte[] of(long number, byte[]... parts) {
        mac.update(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
        for (byte[] part : parts) {
            mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(part.length).array());
            mac.update(part);
        }
        return Arrays.copyOf(mac.doFinal(), 16);
    }
}
