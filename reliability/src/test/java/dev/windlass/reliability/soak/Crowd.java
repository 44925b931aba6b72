package dev.windlass.reliability.soak;

import dev.windlass.core.spi.TransportProvider;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.JoinRequest;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import dev.windlass.reliability.soak.Visit.Fate;
import dev.windlass.testkit.Impaired;
import dev.windlass.testkit.Link;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** A server whose seats are kept full of clients that come and go, all polled by the caller's thread. */
final class Crowd implements Listener {
    static final int TICKS_PER_SECOND = 20;
    private static final int SEATS = 24;
    private static final int STAYERS = 4;
    private static final double LOSS = 0.05;
    private static final Fate[] CHURN = {
        Fate.CLOSES, Fate.CLOSES, Fate.CLOSES, Fate.CLOSES, Fate.ABORTS, Fate.ABORTS, Fate.VANISHES, Fate.REJECTED
    };
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final Link ROUGH = Link.perfect()
            .withDelay(Duration.ofMillis(20))
            .withJitter(Duration.ofMillis(5))
            .withLoss(LOSS)
            .withDuplication(0.01)
            .withReordering(0.01)
            .withCorruption(0.002);

    final Endpoint server;
    final Map<Delivery, Long> delivered = new EnumMap<>(Delivery.class);
    final Map<Fate, Long> endings = new EnumMap<>(Fate.class);
    long deliveredBytes;
    long largeMessages;
    long joins;

    private final TransportProvider nio = ServiceLoader.load(TransportProvider.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(provider -> provider.name().equals("nio"))
            .findFirst()
            .orElseThrow();
    private final Map<Long, Visit> visits = new TreeMap<>();
    private final SplittableRandom random;
    private final int stayTicks;

    Crowd(long seed, int stayTicks) {
        this.stayTicks = stayTicks;
        random = new SplittableRandom(seed);
        server = builder().transport(nio).listen(LOOPBACK);
    }

    /** In a lull nobody joins and no large message starts. */
    void tick(boolean lull) {
        if (!lull && visits.size() < SEATS) {
            join(joins < STAYERS ? Fate.STAYS : CHURN[random.nextInt(CHURN.length)]);
        }
        for (Visit visit : visits.values()) {
            visit.client.sendOneTick(!lull, random);
            visit.server.sendOneTick(!lull, random);
            if (visit.fate != Fate.STAYS && ++visit.ageTicks > visit.lifeTicks) {
                visit.leave();
            }
        }
    }

    /** Returns whether only the stayers are left, with no large message on its way. */
    boolean isCalm() {
        return visits.values().stream()
                .allMatch(visit ->
                        visit.fate == Fate.STAYS && visit.client.large.isSettled() && visit.server.large.isSettled());
    }

    /** Has each client leave once all that it is owed has arrived, and returns whether all are gone. */
    boolean drain() {
        for (Visit visit : visits.values()) {
            if (visit.client.isSettled() && visit.server.isSettled()) {
                visit.leave();
            }
        }
        return visits.isEmpty();
    }

    void poll() {
        visits.values().forEach(visit -> visit.endpoint.poll());
        server.poll();
        visits.values().removeIf(this::retireIfOver);
    }

    private boolean retireIfOver(Visit visit) {
        if (!visit.isOver()) {
            return false;
        }
        visit.checkEnding();
        visit.endpoint.close(Duration.ZERO);
        endings.merge(visit.fate, 1L, Long::sum);
        return true;
    }

    private void join(Fate fate) {
        int lifeTicks = fate == Fate.STAYS ? stayTicks : random.nextInt(TICKS_PER_SECOND, 8 * TICKS_PER_SECOND);
        Visit visit = new Visit(fate, random.nextBoolean(), lifeTicks, ROUGH);
        visit.endpoint = builder()
                .transport(
                        fate == Fate.STAYS
                                ? new Lossy(nio, LOSS, random.split())
                                : Impaired.wrap(nio, () -> visit.link, () -> visit.link, random.nextLong()))
                .open(LOOPBACK);
        byte[] name = ByteBuffer.allocate(Long.BYTES).putLong(joins).array();
        visit.client.connection = visit.endpoint.connect(
                server.localAddress(),
                ConnectOptions.defaults().withPayload(name).withAttachment(visit.client));
        visits.put(joins++, visit);
    }

    /** The timeouts are long, so that a busy machine is not taken for a fault. */
    private Endpoint.Builder builder() {
        return Endpoint.builder()
                .listener(this)
                .maxMessageSize(End.LARGEST_BYTES)
                .idleTimeout(Duration.ofSeconds(15))
                .connectTimeout(Duration.ofSeconds(60))
                .linger(Duration.ofSeconds(90));
    }

    @Override
    public void onJoinRequest(JoinRequest request) {
        Visit visit = visits.get(ByteBuffer.wrap(request.payload()).getLong());
        if (visit.fate == Fate.REJECTED) {
            request.reject(1, "soak");
        } else {
            request.accept(visit.server);
        }
    }

    @Override
    public void onConnected(Connection connection) {
        end(connection).connection = connection;
    }

    @Override
    public void onMessage(Connection connection, Message message) {
        End sender = end(connection).peer;
        Stream stream = sender.streams.get(message.channel().id());
        deliveredBytes += message.payload().remaining();
        stream.onMessage(message);
        delivered.merge(message.delivery(), 1L, Long::sum);
        if (stream == sender.large) {
            largeMessages++;
        }
    }

    @Override
    public void onDisconnected(Connection connection, Disconnect disconnect) {
        end(connection).disconnect = disconnect;
    }

    @Override
    public void onError(Connection connection, Exception error) {
        throw new AssertionError("a callback threw", error);
    }

    private static End end(Connection connection) {
        End end = (End) connection.attachment();
        if (end.disconnect != null) {
            throw new AssertionError("a callback came after onDisconnected");
        }
        return end;
    }
}
