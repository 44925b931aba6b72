package dev.windlass.samples.cli;

import dev.windlass.reliability.Endpoint;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a server listens, over which transport, and as whom. */
public final class ServerOptions {
    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = Addresses.Port.class,
            description = "The UDP port; 0 picks a free one. Default: 7777.")
    int port = 7777;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to listen on; 0.0.0.0 or :: for all. Default: loopback, this machine only.")
    InetAddress bind = InetAddress.getLoopbackAddress();

    @Option(
            names = "--identity",
            paramLabel = "FILE",
            description = "The key pair to use, from 'windlass keygen'. Default: a new one for this run.")
    @Nullable
    Path identityFile;

    @Mixin
    TransportOption transport = new TransportOption();

    /** Returns the choice of transport. */
    public TransportOption transport() {
        return transport;
    }

    /** Applies the options to the builder and listens. */
    public Endpoint listen(Endpoint.Builder builder) {
        if (identityFile != null) {
            builder.identity(Keys.load(identityFile));
        }
        return builder.transport(transport.provider()).listen(new InetSocketAddress(bind, port));
    }

    /** Prints what a client needs to know. Scripts wait for the line that starts with "listening on". */
    public void announce(Endpoint server, PrintWriter out) {
        out.println("listening on " + Addresses.describe(server.localAddress()) + " over " + server.transportName()
                + (bind.isLoopbackAddress() ? " (this machine only; see --bind)" : ""));
        out.println("key " + server.serverKey());
    }
}
