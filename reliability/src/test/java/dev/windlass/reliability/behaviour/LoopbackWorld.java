package dev.windlass.reliability.behaviour;

import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.windlass.core.spi.TransportProvider;
import dev.windlass.reliability.Endpoint;
import dev.windlass.testkit.Impaired;
import dev.windlass.testkit.Link;
import java.time.Duration;
import java.util.ServiceLoader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Real sockets on this machine. Timeouts are long, so that a loaded machine fails no test. */
final class LoopbackWorld extends World {
    static final Duration PATIENCE = ofSeconds(60);

    private Link link;
    private long seed;

    static TransportProvider nio() {
        return ServiceLoader.load(TransportProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.name().equals("nio"))
                .findFirst()
                .orElseThrow();
    }

    static void await(CountDownLatch latch) {
        try {
            assertTrue(latch.await(PATIENCE.toSeconds(), TimeUnit.SECONDS), "the latch stayed shut");
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    void link(Link link) {
        this.link = link;
    }

    @Override
    void until(BooleanSupplier condition, Runnable tick) {
        long startNanos = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
                fail("the condition did not hold within " + PATIENCE + "; " + endings());
            }
            tick.run();
            // Conditions also read stats and taps, which signal nothing.
            LockSupport.parkNanos(500_000);
        }
    }

    @Override
    void until(BooleanSupplier condition) {
        until(condition, () -> {});
    }

    @Override
    TransportProvider provider(String host) {
        return link == null ? nio() : Impaired.wrap(nio(), link, ++seed);
    }

    @Override
    Endpoint.Builder defaults(Endpoint.Builder builder) {
        return builder.idleTimeout(PATIENCE).connectTimeout(PATIENCE).linger(PATIENCE);
    }

    @Override
    public String toString() {
        return "loopback";
    }
}
