package dev.windlass.reliability.behaviour;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;

import dev.windlass.core.spi.TransportProvider;
import dev.windlass.testkit.Link;
import dev.windlass.testkit.SimHost;
import dev.windlass.testkit.SimNetwork;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The simulator, with a round trip of 50 ms unless a test sets another link. */
final class SimWorld extends World {
    static final long MILLISECOND = 1_000_000;
    static final int DELAY_MILLIS = 25;
    static final Link CLEAN = Link.perfect().withDelay(ofMillis(DELAY_MILLIS));

    final SimNetwork net;

    private Link link = CLEAN;
    private Duration patience = ofMinutes(2);

    SimWorld() {
        this(1);
    }

    SimWorld(long seed) {
        net = SimNetwork.create(seed);
    }

    SimHost host(Node node) {
        return net.host(node.address().getHostString());
    }

    long millis() {
        return net.nanoTime() / MILLISECOND;
    }

    void run(long millis) {
        net.runFor(ofMillis(millis));
    }

    /** Returns the virtual milliseconds that the action takes. */
    long time(Runnable action) {
        long startNanos = net.nanoTime();
        action.run();
        return (net.nanoTime() - startNanos) / MILLISECOND;
    }

    /** Sets how much virtual time a wait may take. */
    void patience(Duration patience) {
        this.patience = patience;
    }

    @Override
    void link(Link link) {
        this.link = link;
    }

    @Override
    void until(BooleanSupplier condition, Runnable tick) {
        SimNetwork.Task ticking = net.every(ofMillis(4), tick);
        until(condition);
        ticking.cancel();
    }

    @Override
    void until(BooleanSupplier condition) {
        try {
            net.runUntil(condition, patience);
        } catch (AssertionError e) {
            e.addSuppressed(new AssertionError(endings()));
            throw e;
        }
    }

    @Override
    TransportProvider provider(String host) {
        return net.host(host).uplink(link);
    }

    @Override
    public String toString() {
        return "simulator";
    }
}
