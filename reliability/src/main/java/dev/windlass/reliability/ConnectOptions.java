package dev.windlass.reliability;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client brings to one {@link Endpoint#connect} call. Immutable.
 *
 * <pre>{@code
 * client.connect("game.example.org:7777", ConnectOptions.defaults().withServerKey(key).withPayload(token));
 * }</pre>
 */
public final class ConnectOptions {
    private static final int MAX_PAYLOAD_BYTES = 4096;
    private static final ConnectOptions DEFAULTS = new ConnectOptions(new byte[0], null, List.of());

    private final byte[] payload;
    private final @Nullable Object attachment;
    private final List<ServerKey> serverKeys;

    private ConnectOptions(byte[] payload, @Nullable Object attachment, List<ServerKey> serverKeys) {
        this.payload = payload;
        this.attachment = attachment;
        this.serverKeys = serverKeys;
    }

    /** Returns options with no payload, no attachment and no pinned key. */
    public static ConnectOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Returns a copy with bytes for {@link JoinRequest#payload()}: a token, a password, a game version. If they are
     * secret, {@linkplain #withServerKey pin the server's key} too.
     *
     * @throws IllegalArgumentException if there are more than 4,096
     */
    public ConnectOptions withPayload(byte[] payload) {
        if (payload.length > MAX_PAYLOAD_BYTES) {
            throw new IllegalArgumentException("a join payload of " + payload.length + " bytes is over the limit of "
                    + MAX_PAYLOAD_BYTES + "; send the rest as a message");
        }
        return new ConnectOptions(payload.clone(), attachment, serverKeys);
    }

    /** Returns a copy whose connection starts with this attachment. */
    public ConnectOptions withAttachment(@Nullable Object attachment) {
        return new ConnectOptions(payload, attachment, serverKeys);
    }

    /**
     * Returns a copy that connects only to a server holding one of these keys. Any other ends the attempt with
     * {@link DisconnectReason#KEY_MISMATCH}, before the payload is sent. Keys given earlier are replaced.
     *
     * @throws IllegalArgumentException if no key is given
     */
    public ConnectOptions withServerKey(ServerKey... keys) {
        if (keys.length == 0) {
            throw new IllegalArgumentException("withServerKey needs at least one key");
        }
        return new ConnectOptions(payload, attachment, List.of(keys));
    }

    /** Returns a copy of the join payload. */
    public byte[] payload() {
        return payload.clone();
    }

    /** Returns the first attachment, or null. */
    public @Nullable Object attachment() {
        return attachment;
    }

    /** Returns the pinned keys. With none, any server is trusted. */
    public List<ServerKey> serverKeys() {
        return serverKeys;
    }
}
