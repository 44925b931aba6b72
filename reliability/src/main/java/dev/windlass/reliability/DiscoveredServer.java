package dev.windlass.reliability;

import java.net.SocketAddress;

/**
 * A server that answered {@link Endpoint#discover}. Nothing in it is authenticated. Immutable.
 *
 * <pre>{@code
 * client.connect(found.address(), ConnectOptions.defaults().withServerKey(found.serverKey()));
 * }</pre>
 *
 * <p>Not for programs to implement: later releases may add methods.
 */
public interface DiscoveredServer {
    /** Returns the address to connect to. */
    SocketAddress address();

    /** Returns the server's description, with control characters replaced. */
    String description();

    /** Returns the key that the server claims. Pinning it makes sure that a later connection reaches this server. */
    ServerKey serverKey();
}
