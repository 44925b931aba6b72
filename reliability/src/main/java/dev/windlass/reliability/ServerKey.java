package dev.windlass.reliability;

import dev.windlass.reliability.support.X25519;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The public half of a {@link ServerIdentity}. A client that pins it talks to that server and to nobody who poses as
 * it:
 *
 * <pre>{@code
 * String line = server.serverKey().toString();   // publish this, or ship it with the game
 *
 * ServerKey key = ServerKey.parse(line);
 * client.connect("play.example.com:7777", ConnectOptions.defaults().withServerKey(key));
 * }</pre>
 *
 * <p>A key is an immutable value, and no secret.
 */
public final class ServerKey {
    private final byte[] publicKey;

    private ServerKey(byte[] publicKey) {
        this.publicKey = publicKey;
    }

    /**
     * Returns the key with these bytes, which are copied.
     *
     * @param publicKey an X25519 public key, encoded as in RFC 7748
     * @throws IllegalArgumentException unless there are 32 bytes
     */
    public static ServerKey of(byte[] publicKey) {
        if (publicKey.length != X25519.KEY_BYTES) {
            throw new IllegalArgumentException(
                    "A server key has " + X25519.KEY_BYTES + " bytes, not " + publicKey.length);
        }
        return new ServerKey(publicKey.clone());
    }

    /**
     * Reads what {@link #toString()} wrote. Letter case, surrounding blanks and a byte-order mark make no difference.
     *
     * @throws IllegalArgumentException if the text is no server key or has a typo. The message gives the cause but
     *     never the text, which might be a secret pasted by mistake
     */
    public static ServerKey parse(String text) {
        if (KeyText.SECRET.occursIn(text)) {
            throw new IllegalArgumentException("Not a server key: this is the server's secret, which must stay on the"
                    + " server. Use the key on the \"public\" line of the identity file");
        }
        try {
            return new ServerKey(KeyText.PUBLIC.read(text));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Not a server key: " + e.getMessage(), e);
        }
    }

    /** Returns a copy of the 32 bytes of the X25519 public key. */
    public byte[] toByteArray() {
        return publicKey.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ServerKey key && Arrays.equals(publicKey, key.publicKey);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(publicKey);
    }

    /**
     * Returns {@code wlkey1-} and 56 letters and digits, which include a checksum. The text needs no quoting in a
     * shell or a URL.
     */
    @Override
    public String toString() {
        return KeyText.PUBLIC.write(publicKey);
    }
}
