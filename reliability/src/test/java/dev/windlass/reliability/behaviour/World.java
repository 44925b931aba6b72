package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.spi.TransportProvider;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.Endpoint;
import dev.windlass.testkit.Link;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A network with endpoints on it. Closing it closes them, and checks the order of their callbacks. */
abstract class World implements AutoCloseable {
    @SuppressWarnings("AddressSelection") // A literal.
    static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

    private final List<Node> nodes = new ArrayList<>();

    /** Both ends of one connection. */
    record Pair(Node client, Connection out, Node server, Connection in) {}

    /** The arguments of {@link OnBothNetworks}. */
    static Stream<World> both() {
        return Stream.of(new SimWorld(), new LoopbackWorld());
    }

    /** Sets the link that endpoints opened from now on send through. */
    abstract void link(Link link);

    /** Waits for the condition, running the tick every few milliseconds. Fails if it takes far too long. */
    abstract void until(BooleanSupplier condition, Runnable tick);

    abstract void until(BooleanSupplier condition);

    abstract TransportProvider provider(String host);

    Endpoint.Builder defaults(Endpoint.Builder builder) {
        return builder;
    }

    /** Opens an endpoint that is not yet running. */
    final Node node(String host, Function<Endpoint.Builder, Endpoint> opener) {
        Node node = new Node(provider(host), builder -> opener.apply(defaults(builder)));
        nodes.add(node);
        return node;
    }

    final Node idleServer(UnaryOperator<Endpoint.Builder> settings) {
        return node("server", builder -> settings.apply(builder).listen(ANY_PORT));
    }

    final Node idleClient(UnaryOperator<Endpoint.Builder> settings) {
        return node("client-" + nodes.size(), builder -> settings.apply(builder).open(ANY_PORT));
    }

    final Node idleServer() {
        return idleServer(builder -> builder);
    }

    final Node idleClient() {
        return idleClient(builder -> builder);
    }

    final Node server(UnaryOperator<Endpoint.Builder> settings) {
        return idleServer(settings).start();
    }

    final Node client(UnaryOperator<Endpoint.Builder> settings) {
        return idleClient(settings).start();
    }

    final Node server() {
        return idleServer().start();
    }

    final Node client() {
        return idleClient().start();
    }

    final Pair connect() {
        return connect(client(), server());
    }

    final Pair connect(Node client, Node server) {
        int index = server.connected.size();
        Connection out = client.dial(server);
        until(() ->
                client.ended.containsKey(out) || (client.connected.contains(out) && server.connected.size() > index));
        assertNull(client.ended.get(out), "the connection ended");
        return new Pair(client, out, server, server.connected.get(index));
    }

    final void untilHeard(Node node, int messages) {
        until(() -> node.messages.size() >= messages);
    }

    final Disconnect untilEnded(Node node, Connection connection) {
        until(() -> node.ended.containsKey(connection));
        return node.ended.get(connection);
    }

    /** Checks that a message still crosses each way. Both ends must be keeping their messages. */
    final void assertWorks(Pair pair) {
        String text = "check " + pair.server().messages.size() + " "
                + pair.client().messages.size();
        assertTrue(
                pair.out().send(RELIABLE, utf8(text)),
                () -> "client: " + pair.client().ended.values());
        assertTrue(
                pair.in().send(RELIABLE, utf8(text)),
                () -> "server: " + pair.server().ended.values());
        until(() ->
                pair.server().texts().contains(text) && pair.client().texts().contains(text));
    }

    /** Says how connections have ended, which is the usual cause of a wait that fails. */
    final String endings() {
        return "endings: " + nodes.stream().map(node -> node.ended.values()).toList();
    }

    @Override
    public final void close() {
        nodes.forEach(node -> node.endpoint.close(Duration.ZERO));
        nodes.forEach(Node::assertPromisesKept);
    }
}
