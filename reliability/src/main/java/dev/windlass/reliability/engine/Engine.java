package dev.windlass.reliability.engine;

import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import dev.windlass.core.spi.TransportProvider;
import dev.windlass.core.spi.VirtualTransport;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.DiscoveredServer;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.EndpointStats;
import dev.windlass.reliability.ServerKey;
import dev.windlass.reliability.handshake.Dialer;
import dev.windlass.reliability.handshake.NoiseInitiator;
import dev.windlass.reliability.session.Commons;
import dev.windlass.reliability.session.Ending;
import dev.windlass.reliability.session.Session;
import dev.windlass.reliability.session.Settings;
import dev.windlass.reliability.support.Addresses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The endpoint that the builder makes. */
public final class Engine implements Endpoint {
    private static final Duration LONGEST_WAIT = Duration.ofDays(365);

    private final Commons commons;
    private final Transport transport;
    private final Supplier<Identity> identity;
    private final IoLoop loop;
    private final Driver driver;
    private @Nullable ServerKey serverKey;

    private Engine(
            Settings settings,
            String transportName,
            Transport transport,
            boolean listening,
            Supplier<Identity> identity) {
        this.transport = transport;
        this.identity = identity;
        commons = new Commons(settings, transportName, transport::nanoTime, transport::wakeUp);
        Identity listener = listening ? identity.get() : null;
        serverKey = listener == null ? null : listener.serverKey();
        loop = new IoLoop(commons, transport, listener);
        driver = new Driver(commons, transport, loop);
    }

    /** Opens the transport. The identity is asked for at most once, and by a client only if its key is wanted. */
    public static Endpoint open(
            Settings settings, TransportProvider provider, TransportOptions options, Supplier<Identity> identity) {
        Transport transport;
        try {
            transport = provider.open(options.withMaxDatagramSize(settings.maxDatagramSize()));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        try {
            return new Engine(settings, provider.name(), transport, options.isListening(), identity);
        } catch (RuntimeException e) {
            transport.close();
            throw e;
        }
    }

    @Override
    public int poll(Duration maxWait) {
        return driver.poll(toNanos(maxWait));
    }

    @Override
    public void flush() {
        driver.flush();
    }

    @Override
    public void start() {
        driver.start(null);
    }

    @Override
    public void start(Executor executor) {
        driver.start(Objects.requireNonNull(executor, "executor"));
    }

    @Override
    public Connection connect(String address, ConnectOptions options) {
        return connect(Addresses.parse(address), options);
    }

    @Override
    public Connection connect(SocketAddress address, ConnectOptions options) {
        Objects.requireNonNull(address, "address");
        Objects.requireNonNull(options, "options");
        if (address instanceof InetSocketAddress inet && inet.getPort() == 0) {
            throw new IllegalArgumentException(
                    "cannot connect to " + Addresses.describe(address) + ": no server has port 0");
        }
        NoiseInitiator noise = Dialer.prepare(commons.random);
        Session session;
        synchronized (commons.lock) {
            checkOpen();
            session = Session.dial(commons, loop.routes.unusedId(false), address, noise, options);
            loop.routes.add(session);
        }
        var unused = transport.resolve(address).whenComplete((addresses, failure) -> {
            synchronized (commons.lock) {
                if (failure == null && !addresses.isEmpty()) {
                    session.onResolved(addresses);
                } else {
                    session.end(Ending.unresolved(address, commons.transportName, causeOf(failure)));
                }
            }
        });
        return session.connection();
    }

    @Override
    public CompletionStage<List<DiscoveredServer>> discover(int port, Duration duration) {
        List<SocketAddress> targets = Discovery.broadcastAddresses(port, !(transport instanceof VirtualTransport));
        return search(CompletableFuture.completedFuture(targets), duration);
    }

    @Override
    public CompletionStage<List<DiscoveredServer>> discover(SocketAddress address, Duration duration) {
        return search(transport.resolve(Objects.requireNonNull(address, "address")), duration);
    }

    @Override
    public List<Connection> connections() {
        synchronized (commons.lock) {
            return commons.roster.sessions().stream()
                    .map(Session::connection)
                    .filter(connection -> connection.state() == ConnectionState.CONNECTED)
                    .toList();
        }
    }

    @Override
    public SocketAddress localAddress() {
        return transport.localAddress();
    }

    @Override
    public String transportName() {
        return commons.transportName;
    }

    @Override
    public ServerKey serverKey() {
        synchronized (commons.lock) {
            if (serverKey == null) {
                serverKey = identity.get().serverKey();
            }
            return serverKey;
        }
    }

    @Override
    public long nanoTime() {
        return transport.nanoTime();
    }

    @Override
    public EndpointStats stats() {
        return new EngineStats(commons, loop.router);
    }

    @Override
    public CompletionStage<Void> terminated() {
        return loop.terminated.minimalCompletionStage();
    }

    @Override
    public void close() {
        close(commons.settings.linger());
    }

    @Override
    public void close(Duration limit) {
        driver.close(toNanos(limit));
    }

    @Override
    public String toString() {
        return "Endpoint[" + Addresses.describe(localAddress()) + " over " + commons.transportName + "]";
    }

    private CompletionStage<List<DiscoveredServer>> search(
            CompletionStage<List<SocketAddress>> targets, Duration duration) {
        synchronized (commons.lock) {
            checkOpen();
            return loop.discovery.search(targets, toNanos(duration)).minimalCompletionStage();
        }
    }

    private void checkOpen() {
        if (loop.isClosing()) {
            throw new IllegalStateException("this endpoint is closed; open a new one");
        }
    }

    /** A negative time, as left over from a frame that ran late, counts as none. */
    private static long toNanos(Duration duration) {
        return duration.isNegative() ? 0 : (duration.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : duration).toNanos();
    }

    private static Throwable causeOf(@Nullable Throwable failure) {
        if (failure == null) {
            return new UnknownHostException("it has no address");
        }
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
