package dev.windlass.benchmarks.measure;

import org.jspecify.annotations.Nullable;

/**
 * The receiver's check that each connection gave messages 0, 1, 2 and so on, at the right size. A fault is kept for
 * {@link #verify}, because a library may swallow what its callback throws.
 */
public final class Sequence {
    private final long[] next;
    private final int sizeBytes;
    private long count;
    private @Nullable String fault;

    public Sequence(int connections, int sizeBytes) {
        next = new long[connections];
        this.sizeBytes = sizeBytes;
    }

    public void onMessage(int connection, int size, long number) {
        long expected = next[connection]++;
        if ((number != expected || size != sizeBytes) && fault == null) {
            fault = "connection %d got message %d (%d B) in place of %d (%d B)"
                    .formatted(connection, number, size, expected, sizeBytes);
        }
        count++;
    }

    public long count() {
        return count;
    }

    /** Throws unless everything so far came once and in order. */
    public void verifyOrder() {
        if (fault != null) {
            throw new IllegalStateException(fault);
        }
    }

    /** Throws unless exactly this many messages came, in order. */
    public void verify(long sent) {
        verifyOrder();
        if (count != sent) {
            throw new IllegalStateException(count + " of " + sent + " messages arrived");
        }
    }
}
