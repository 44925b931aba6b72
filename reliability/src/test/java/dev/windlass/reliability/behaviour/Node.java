package dev.windlass.reliability.behaviour;

import dev.windlass.core.spi.TransportProvider;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.EndpointStats;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** An endpoint, what it has heard, and the tap on its transport. */
final class Node extends Recorder {
    final Tap tap;
    final Endpoint endpoint;

    Node(TransportProvider provider, Function<Endpoint.Builder, Endpoint> opener) {
        tap = new Tap(provider);
        endpoint = opener.apply(Endpoint.builder().transport(tap).listener(this));
    }

    Node start() {
        endpoint.start();
        return this;
    }

    Node start(Executor executor) {
        endpoint.start(executor);
        return this;
    }

    InetSocketAddress address() {
        return (InetSocketAddress) endpoint.localAddress();
    }

    EndpointStats stats() {
        return endpoint.stats();
    }

    CompletableFuture<Void> terminated() {
        return endpoint.terminated().toCompletableFuture();
    }

    Connection dial(Node server) {
        return endpoint.connect(server.address());
    }

    Connection dial(Node server, ConnectOptions options) {
        return endpoint.connect(server.address(), options);
    }
}
