package dev.windlass.reliability;

import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * A client that has finished the handshake and asks to be let in. Answer once, from any thread, within
 * {@code joinTimeout}; later answers do nothing.
 *
 * <pre>{@code
 * public void onJoinRequest(JoinRequest request) {
 *     accounts.lookUp(request.payload()).whenComplete((player, error) -> {
 *         if (error == null) request.accept(player);
 *         else request.reject(401, "unknown token");
 *     });
 * }
 * }</pre>
 *
 * <p>Not for programs to implement: later releases may add methods.
 */
public interface JoinRequest {
    /** Returns the client's address, which it has proved to receive at. */
    SocketAddress remoteAddress();

    /** Returns what the client gave to {@link ConnectOptions#withPayload}. The array is the program's to keep. */
    byte[] payload();

    /**
     * Lets the client in; {@link Listener#onConnected} follows.
     *
     * @param attachment what {@link Connection#attachment()} will return
     * @return false if the client has left, was already answered, or is turned away with
     *     {@link DisconnectReason#SERVER_FULL}
     */
    boolean accept(@Nullable Object attachment);

    /**
     * Turns the client away. It sees {@link DisconnectReason#REJECTED} with this code, which is the program's own, and
     * the first 256 bytes of the detail.
     */
    void reject(int code, String detail);
}
