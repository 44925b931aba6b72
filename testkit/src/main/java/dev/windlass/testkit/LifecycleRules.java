package dev.windlass.testkit;

import static dev.windlass.testkit.Rule.require;

import dev.windlass.core.spi.TransportOptions;
import dev.windlass.testkit.Bench.End;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** What a transport promises about opening, closing and its clock. */
final class LifecycleRules {
    static final List<Rule> ALL = List.of(
            new Rule("the name is lower-case", LifecycleRules::name),
            new Rule("port 0 picks a port, and a port in use is refused by name", LifecycleRules::portInUse),
            new Rule("closing frees the port", LifecycleRules::reopen),
            new Rule("closing twice is harmless, as are the calls open to any thread", LifecycleRules::afterClose),
            new Rule("the clock advances and never runs backwards", LifecycleRules::clock));

    private LifecycleRules() {}

    private static void name(Bench bench) {
        String name = bench.provider.name();
        require(!name.isBlank() && name.equals(name.toLowerCase(Locale.ROOT)), "the name is \"" + name + "\"");
    }

    private static void portInUse(Bench bench) throws Exception {
        End server = bench.listen();
        SocketAddress taken = server.transport.localAddress();
        require(!(taken instanceof InetSocketAddress inet) || inet.getPort() != 0, "localAddress() has port 0");
        try {
            bench.open(TransportOptions.listen(taken));
            throw new AssertionError("a second transport opened on " + taken);
        } catch (IOException refusal) {
            require(
                    !(taken instanceof InetSocketAddress inet)
                            || String.valueOf(refusal.getMessage()).contains(Integer.toString(inet.getPort())),
                    "the refusal of " + taken + " does not name the port: " + refusal);
        }
        bench.pair(bench.dial(), server);
    }

    private static void reopen(Bench bench) throws Exception {
        End server = bench.pair().server();
        TransportOptions same = TransportOptions.listen(server.transport.localAddress());
        server.close();
        End[] reopened = new End[1];
        bench.until(
                () -> {
                    try {
                        reopened[0] = bench.open(same);
                        return true;
                    } catch (IOException stillTaken) {
                        return false;
                    }
                },
                same.bindAddress() + " could not be opened again");
        bench.pair(bench.dial(), reopened[0]);
    }

    private static void afterClose(Bench bench) throws Exception {
        End end = bench.listen();
        SocketAddress address = end.transport.localAddress();
        long beforeNanos = end.transport.nanoTime();
        end.close();
        end.close();
        end.transport.wakeUp();
        require(address.equals(end.transport.localAddress()), "localAddress() changed on closing");
        require(end.transport.nanoTime() - beforeNanos >= 0, "the clock ran backwards on closing");
        Objects.requireNonNull(end.transport.resolve(address), "resolve's result");
    }

    private static void clock(Bench bench) throws Exception {
        End end = bench.listen();
        long firstNanos = end.transport.nanoTime();
        long[] lastNanos = {firstNanos};
        bench.until(
                () -> {
                    long nowNanos = end.transport.nanoTime();
                    require(nowNanos - lastNanos[0] >= 0, "the clock ran backwards");
                    lastNanos[0] = nowNanos;
                    return nowNanos - firstNanos >= 10_000_000;
                },
                "the clock did not advance by 10 ms");
    }
}
