package dev.windlass.reliability.match;

import dev.windlass.testkit.SimNetwork;
import java.io.PrintStream;
import java.util.Locale;

/** Keeps the first broken promise, and a digest of every callback so that two runs can be compared. */
final class Referee {
    private final SimNetwork net;
    private final PrintStream trace;
    private AssertionError violation;
    private long digest;

    /** The trace may be null. */
    Referee(SimNetwork net, PrintStream trace) {
        this.net = net;
        this.trace = trace;
    }

    void check(boolean kept, Object who, String broken) {
        if (!kept) {
            throw fail(who, broken);
        }
    }

    /** The violation is also kept, since an endpoint may swallow what is thrown through it. */
    AssertionError fail(Object who, String broken) {
        return fail(who, broken, null);
    }

    AssertionError fail(Object who, String broken, Throwable cause) {
        if (violation == null) {
            violation = new AssertionError("at " + seconds(net.nanoTime()) + ", " + who + ": " + broken, cause);
        }
        return violation;
    }

    void throwIfBroken() {
        if (violation != null) {
            throw violation;
        }
    }

    void callback(Side side, String name, Object subject, long value) {
        for (long part : new long[] {net.nanoTime(), side.name.hashCode(), name.hashCode(), value}) {
            digest = Long.rotateLeft((digest ^ part) * 0x9E3779B97F4A7C15L, 29);
        }
        note(side, name, subject);
    }

    void note(Object who, String what, Object subject) {
        if (trace != null) {
            trace.println(seconds(net.nanoTime()) + " " + who + " " + what + " " + subject);
        }
    }

    long digest() {
        return digest;
    }

    static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.6f s", nanos / 1e9);
    }
}
