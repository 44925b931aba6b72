package dev.windlass.testkit;

import dev.windlass.core.spi.TransportProvider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The checks that any {@link TransportProvider} must pass. They use loopback only. Immutable.
 *
 * <pre>{@code
 * TransportConformance.of(new RelayProvider()).verify();
 *
 * // Or one JUnit test for each, from a @TestFactory:
 * return TransportConformance.of(new RelayProvider()).checks().stream()
 *         .map(check -> DynamicTest.dynamicTest(check.name(), check::run));
 * }</pre>
 *
 * <p>A transport may be slow to open, answer {@code BLOCKED} or lose datagrams while a path is set up, work only
 * inside calls to it, and use peer addresses of its own kind.
 */
public final class TransportConformance {
    /** A whole check may take this many timeouts before it counts as stuck inside the transport. */
    private static final int TIMEOUTS_PER_CHECK = 10;

    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

    private final TransportProvider provider;
    private final @Nullable SimNetwork network;
    private final Duration timeout;

    /** One promise of the transport SPI. It opens and closes transports of its own. */
    public interface Check extends Runnable {
        /** Returns the promise, in words. */
        String name();

        /**
         * Tests the promise.
         *
         * @throws AssertionError naming the transport, the promise and what happened instead
         */
        @Override
        void run();
    }

    private TransportConformance(TransportProvider provider, @Nullable SimNetwork network, Duration timeout) {
        this.provider = Objects.requireNonNull(provider, "provider");
        this.network = network;
        this.timeout = timeout;
    }

    /**
     * Returns the checks for a provider that runs on real time.
     *
     * @throws IllegalArgumentException if the provider is a {@link SimHost}
     */
    public static TransportConformance of(TransportProvider provider) {
        if (provider instanceof SimHost) {
            throw new IllegalArgumentException("a SimHost runs on virtual time: use of(host, network)");
        }
        return new TransportConformance(provider, null, DEFAULT_TIMEOUT);
    }

    /** Returns the checks for a provider on that network's time, less those about threads that wait. */
    public static TransportConformance of(TransportProvider provider, SimNetwork network) {
        return new TransportConformance(provider, Objects.requireNonNull(network, "network"), DEFAULT_TIMEOUT);
    }

    /**
     * Returns a copy that waits this long, instead of 10 seconds, for each thing that should happen. A whole check may
     * take ten times as long.
     *
     * @throws IllegalArgumentException unless the timeout is positive and at most a day
     */
    public TransportConformance withTimeout(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero() || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("timeout must be positive and at most a day, not " + timeout);
        }
        return new TransportConformance(provider, network, timeout);
    }

    /** Returns the checks, which may run in any order. */
    public List<Check> checks() {
        List<Rule> rules = new ArrayList<>(DatagramRules.ALL);
        rules.addAll(LifecycleRules.ALL);
        if (network == null) {
            rules.addAll(WaitRules.ALL);
        }
        return rules.stream().<Check>map(BoundCheck::new).toList();
    }

    /**
     * Runs every check.
     *
     * @throws AssertionError that lists all the checks that failed
     */
    public void verify() {
        List<AssertionError> failures = new ArrayList<>();
        for (Check check : checks()) {
            try {
                check.run();
            } catch (AssertionError failure) {
                failures.add(failure);
            }
        }
        if (!failures.isEmpty()) {
            AssertionError all = new AssertionError(String.join(
                    "\n", failures.stream().map(Throwable::getMessage).toList()));
            failures.forEach(all::addSuppressed);
            throw all;
        }
    }

    private final class BoundCheck implements Check {
        private final Rule rule;

        BoundCheck(Rule rule) {
            this.rule = rule;
        }

        @Override
        public String name() {
            return rule.name();
        }

        @Override
        public String toString() {
            return name();
        }

        @Override
        public void run() {
            FutureTask<Boolean> task = new FutureTask<>(() -> {
                try (Bench bench = new Bench(provider, network, timeout)) {
                    rule.body().test(bench);
                    return true;
                }
            });
            if (network == null) {
                Bench.startThread(task);
            } else {
                task.run();
            }
            Duration limit = timeout.multipliedBy(TIMEOUTS_PER_CHECK);
            try {
                task.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            } catch (ExecutionException e) {
                Throwable cause = Objects.requireNonNull(e.getCause());
                throw failure(cause instanceof AssertionError ? cause.getMessage() : "it threw " + cause, cause);
            } catch (TimeoutException e) {
                throw failure("it was still busy after " + limit + "; does a call block?", e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw failure("the check was interrupted", e);
            } finally {
                task.cancel(true);
            }
        }

        private AssertionError failure(@Nullable String what, Throwable cause) {
            return new AssertionError("transport " + provider.name() + " fails \"" + name() + "\": " + what, cause);
        }
    }
}
