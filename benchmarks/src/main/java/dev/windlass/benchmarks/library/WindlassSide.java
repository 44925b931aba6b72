package dev.windlass.benchmarks.library;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Windlass through its public API, with default settings. */
final class WindlassSide implements Side, Listener {
    private static final Channel CHANNEL = Channel.of(0, Delivery.RELIABLE_IN_ORDER);

    private final SideOptions options;
    private final Inbox inbox;
    private final Endpoint endpoint;
    private final List<Connection> connections = new ArrayList<>();
    private @Nullable IOException failure;

    WindlassSide(String transport, SideOptions options, Inbox inbox) {
        this.options = options;
        this.inbox = inbox;
        Endpoint.Builder builder = Endpoint.builder()
                .transport(transport)
                .maxDatagramSize(options.datagramBytes())
                .listener(this);
        endpoint = options.server() ? builder.listen(Loopback.ANY_PORT) : builder.open(Loopback.ANY_PORT);
    }

    @Override
    public SocketAddress address(int connection) {
        return endpoint.localAddress();
    }

    @Override
    public void link(int connection, SocketAddress peer) {
        if (!options.server()) {
            endpoint.connect(peer);
        }
    }

    @Override
    public boolean isReady() {
        return connections.size() == options.connections();
    }

    @Override
    public boolean trySend(int connection, byte[] message) {
        return connections.get(connection).trySend(CHANNEL, message);
    }

    @Override
    public void poll() throws IOException {
        endpoint.poll();
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public void onConnected(Connection connection) {
        connection.attach(connections.size());
        connections.add(connection);
    }

    @Override
    public void onMessage(Connection connection, Message message) {
        ByteBuffer in = message.payload();
        int index = (Integer) Objects.requireNonNull(connection.attachment());
        inbox.onMessage(index, in.remaining(), in.getLong(0), in.getLong(Messages.STAMP_OFFSET));
    }

    @Override
    public void onDisconnected(Connection connection, Disconnect disconnect) {
        failure = new IOException("disconnected: " + disconnect.reason() + ", " + disconnect.detail());
    }

    @Override
    public void onError(Connection connection, Exception error) {
        failure = new IOException(error);
    }
}
