package dev.windlass.samples.cli;

import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.ServerKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** From where a client dials, over which transport, and whom it trusts. */
public final class ClientOptions {
    @Option(
            names = "--server-key",
            paramLabel = "KEY",
            order = 799,
            converter = Keys.Parser.class,
            description = "Connect only to a server that holds this key. May be repeated.")
    ServerKey[] serverKeys = {};

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            order = 800,
            description = "The local address. Default: loopback for a server on loopback, otherwise any.")
    @Nullable
    InetAddress bind;

    @Mixin
    TransportOption transport = new TransportOption();

    /** Returns the choice of transport. */
    public TransportOption transport() {
        return transport;
    }

    /** Returns the local address from which to reach the server. */
    public InetSocketAddress localAddress(InetSocketAddress server) {
        if (bind != null) {
            return new InetSocketAddress(bind, 0);
        }
        try {
            InetAddress target = InetAddress.getByName(server.getHostString());
            if (!target.isLoopbackAddress() && !target.isAnyLocalAddress()) {
                return new InetSocketAddress(0);
            }
            return new InetSocketAddress(target.getAddress().length == 4 ? "127.0.0.1" : "::1", 0);
        } catch (UnknownHostException e) {
            // The connection attempt reports it, like any other reason why the server cannot be reached.
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        }
    }

    /** Applies the options to the builder and opens an endpoint that can reach the server. */
    public Endpoint open(Endpoint.Builder builder, InetSocketAddress server) {
        return builder.transport(transport.provider()).open(localAddress(server));
    }

    /** Starts to connect, with the pinned keys if there are any. */
    public Connection connect(Endpoint client, InetSocketAddress server, ConnectOptions options) {
        return client.connect(server, serverKeys.length == 0 ? options : options.withServerKey(serverKeys));
    }
}
