package dev.windlass.testkit;

import java.time.Duration;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/**
 * A network on virtual time. Minutes of traffic take milliseconds, and equal seeds give equal runs.
 *
 * <pre>{@code
 * SimNetwork net = SimNetwork.create(42);
 * SimHost player = net.host("player");
 * player.uplink(Link.perfect().withDelay(Duration.ofMillis(50)).withLoss(0.2));
 *
 * Endpoint server = Endpoint.builder().transport(net.host("server")).listener(game).listen(7777);
 * Endpoint client = Endpoint.builder().transport(player).listener(view).open();
 * server.start();                                   // the simulation stands in for its thread
 * net.every(Duration.ofMillis(16), client::poll);
 * Connection connection = client.connect("server:7777");
 * net.runUntil(() -> view.isLoaded(), Duration.ofSeconds(30));
 * }</pre>
 *
 * <p>Time moves only inside {@link #runFor} and {@link #runUntil}, which run everything on the caller's thread. The
 * network, its hosts and their transports are for one thread only. What a task throws escapes from those two
 * methods as it is, with a suppressed note that names the seed.
 */
public final class SimNetwork {
    /** Half the clock's range, 146 years, so that a run's end can always be told from "never". */
    private static final Duration LONGEST = Duration.ofNanos(Long.MAX_VALUE / 2);

    final Timeline timeline = new Timeline();
    final DatagramPool pool = new DatagramPool();
    final SimDirectory directory = new SimDirectory();

    private final long seed;
    private final SplittableRandom random;
    private boolean running;

    /** A task that the network will run. */
    public interface Task {
        /** Stops all further runs. It may be called from the task itself, and more than once. */
        void cancel();
    }

    private SimNetwork(long seed) {
        this.seed = seed;
        this.random = new SplittableRandom(seed);
    }

    /** Returns a network without hosts, at time 0, all of whose chance comes from the seed. */
    public static SimNetwork create(long seed) {
        return new SimNetwork(seed);
    }

    /** Returns the seed that replays this network. */
    public long seed() {
        return seed;
    }

    /** Returns the virtual nanoseconds since the network was made. */
    public long nanoTime() {
        return timeline.now();
    }

    /**
     * Returns the host of that name, made with perfect links on first use. Letter case is ignored, as in DNS. A host's
     * luck follows from the seed and from how many hosts were made before it.
     *
     * @throws IllegalArgumentException if the name is blank, {@code localhost} or an address, or has a port
     */
    public SimHost host(String name) {
        SimHost host = directory.named(name);
        if (host == null) {
            SimDirectory.checkName(name);
            host = new SimHost(this, name, directory.newAddress(name), random.split());
            directory.add(name, host);
        }
        return host;
    }

    /**
     * Runs the task once every period, the first time one period from now.
     *
     * @throws IllegalArgumentException unless the period is positive
     */
    public Task every(Duration period, Runnable task) {
        if (period.isZero() || period.isNegative()) {
            throw new IllegalArgumentException("period must be positive, not " + period);
        }
        long periodNanos = nanos("period", period);
        return schedule(periodNanos, periodNanos, task);
    }

    /**
     * Runs the task once, when the delay has passed. Tasks of one instant run in the order of their scheduling.
     *
     * @throws IllegalArgumentException if the delay is negative
     */
    public Task after(Duration delay, Runnable task) {
        return schedule(nanos("delay", delay), Timeline.NEVER, task);
    }

    /**
     * Lets that much time pass, running all that falls due up to and including its end.
     *
     * @throws IllegalStateException if called from inside the simulation
     */
    public void runFor(Duration duration) {
        run(() -> false, nanos("duration", duration));
    }

    /**
     * Lets time pass until the condition holds. It is tested first, after every event and at the limit.
     *
     * @throws AssertionError naming the seed, if it does not hold within the limit
     * @throws IllegalStateException if called from inside the simulation
     */
    public void runUntil(BooleanSupplier condition, Duration limit) {
        runUntil(condition, limit, "the condition did not hold");
    }

    /** Returns the seed and the time, for a person. */
    @Override
    public String toString() {
        return "SimNetwork[seed " + seed + ", at " + Duration.ofNanos(nanoTime()) + "]";
    }

    void runUntil(BooleanSupplier condition, Duration limit, String failure) {
        if (!run(condition, nanos("limit", limit))) {
            throw new AssertionError(failure + " within " + limit + " of virtual time: " + this);
        }
    }

    boolean isRunning() {
        return running;
    }

    private boolean run(BooleanSupplier condition, long nanos) {
        if (running) {
            throw new IllegalStateException("the simulation is already running: from a task, use after() instead");
        }
        long endNanos = Math.min(timeline.in(nanos), Timeline.NEVER - 1);
        running = true;
        try {
            while (!condition.getAsBoolean()) {
                if (!timeline.fireNext(endNanos)) {
                    timeline.advanceTo(endNanos);
                    return condition.getAsBoolean();
                }
            }
            return true;
        } catch (Throwable failure) {
            failure.addSuppressed(new SeedNote("thrown in " + this));
            throw failure;
        } finally {
            running = false;
        }
    }

    private Task schedule(long delayNanos, long periodNanos, Runnable task) {
        Objects.requireNonNull(task, "task");
        Timeline.Event event = new Timeline.Event() {
            @Override
            void fire() {
                // First, so that the task can cancel itself, and survives its own exception.
                timeline.schedule(this, timeline.in(periodNanos));
                task.run();
            }
        };
        timeline.schedule(event, timeline.in(delayNanos));
        return () -> timeline.cancel(event);
    }

    private static long nanos(String name, Duration value) {
        if (value.isNegative()) {
            throw new IllegalArgumentException(name + " must not be negative: " + value);
        }
        return (value.compareTo(LONGEST) > 0 ? LONGEST : value).toNanos();
    }

    private static final class SeedNote extends Exception {
        private static final long serialVersionUID = 1;

        SeedNote(String message) {
            super(message, null, false, false);
        }
    }
}
