package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.behaviour.Payloads.KIB;
import static dev.windlass.reliability.behaviour.Payloads.MIB;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.EndpointStats;
import dev.windlass.testkit.Link;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every mode keeps its promise under 30% loss with duplication, reordering and bit flips, both ways at once. */
class RoughLinkTest {
    private static final Link ROUGH = Link.perfect()
            .withLoss(0.3)
            .withCorruption(0.03)
            .withDelay(ofMillis(10))
            .withJitter(ofMillis(2))
            .withReordering(0.05, ofMillis(15))
            .withDuplication(0.1, ofSeconds(2));

    @Test
    void promisesHoldOnTheSimulator() {
        simulate(1, 100_000);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(longs = {3, 4, 5})
    void promisesHoldAcrossMillionsOfPackets(long seed) {
        simulate(seed, 2_000_000);
    }

    @Test
    void promisesHoldOnRealSockets() {
        try (World world = new LoopbackWorld()) {
            world.link(ROUGH.withDelay(ofMillis(2))
                    .withReordering(0.05, ofMillis(4))
                    .withDuplication(0.1, ofMillis(50)));
            exchange(world, 128 * KIB, 4_000, 1);
        }
    }

    @Test
    void equalSeedsGiveEqualCallbacks() {
        assertEquals(trace(7), trace(7));
        assertNotEquals(trace(7), trace(8));
    }

    private static void simulate(long seed, int packets) {
        try (SimWorld world = new SimWorld(seed)) {
            world.link(ROUGH);
            world.patience(Duration.ofHours(2));
            exchange(world, 4 * MIB, packets, seed);
        }
    }

    private static void exchange(World world, int limitBytes, int packets, long seed) {
        UnaryOperator<Endpoint.Builder> limits =
                builder -> builder.maxMessageSize(limitBytes).sendQueueLimit(16 * MIB);
        World.Pair pair = world.connect(world.client(limits), world.server(limits));
        Traffic up = new Traffic(pair.out(), pair.server(), limitBytes, seed);
        Traffic down = new Traffic(pair.in(), pair.client(), limitBytes, -seed);
        EndpointStats client = pair.client().stats();
        EndpointStats server = pair.server().stats();

        world.until(
                () -> client.packetsSent() + server.packetsSent() >= packets
                        && up.hasDelivered(50)
                        && down.hasDelivered(50),
                () -> {
                    up.offer();
                    down.offer();
                });
        world.until(() -> up.isComplete() && down.isComplete() && client.queuedBytes() + server.queuedBytes() == 0);

        for (EndpointStats stats : List.of(client, server)) {
            assertTrue(stats.packetsLost() > stats.packetsSent() / 5, "the link lost too little");
            assertTrue(stats.duplicates() > 0 && stats.invalidPackets() > 0, "the link was too kind");
        }
        assertEquals(ConnectionState.CONNECTED, pair.out().state());
    }

    private static List<String> trace(long seed) {
        try (SimWorld world = new SimWorld(seed)) {
            world.link(ROUGH);
            World.Pair pair = world.connect();
            for (int i = 0; i < 500; i++) {
                pair.out().send(Payloads.mode(i), numbered(i, 4 + 5 * i));
                world.run(5);
            }
            return pair.server().messages.stream()
                    .map(message -> Payloads.verify(message.payload()) + " at " + message.atNanos())
                    .toList();
        }
    }
}
