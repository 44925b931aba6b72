package dev.windlass.benchmarks.micro;

import dev.windlass.core.DuplicateChecker;
import dev.windlass.core.SlidingWindow;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Duplicate detection over the last 1,024 IDs, on a stream with 2% each of losses, repeats and swapped pairs. */
@State(Scope.Thread)
public class Duplicates {
    private static final int WINDOW = 1024;
    private static final int ARRIVALS = 4096;

    private final int[] offsets = new int[ARRIVALS];
    private final int span;
    private final DuplicateChecker checker = new DuplicateChecker(16, WINDOW);
    private final SlidingWindow window = new SlidingWindow(WINDOW);
    private final Set<Integer> recent = new HashSet<>(4 * WINDOW);
    private final Queue<Integer> oldestFirst = new ArrayDeque<>(2 * WINDOW);
    private long base;

    public Duplicates() {
        SplittableRandom random = new SplittableRandom(1);
        int next = 0;
        for (int i = 0; i < ARRIVALS; i++) {
            switch (i == 0 ? -1 : random.nextInt(50)) {
                case 0 -> {
                    offsets[i] = next + 1;
                    next += 2;
                }
                case 1 -> offsets[i] = offsets[i - 1];
                case 2 -> {
                    offsets[i] = offsets[i - 1];
                    offsets[i - 1] = next++;
                }
                default -> offsets[i] = next++;
            }
        }
        span = next;
    }

    @Benchmark
    @OperationsPerInvocation(ARRIVALS)
    public int checker() {
        int first = (int) advance();
        int duplicates = 0;
        for (int offset : offsets) {
            duplicates += checker.isDuplicate((first + offset) & 0xFFFF) ? 1 : 0;
        }
        return duplicates;
    }

    /** The usual way: a set of recent IDs, and a queue that says which to forget. */
    @Benchmark
    @OperationsPerInvocation(ARRIVALS)
    public int hashSet() {
        int first = (int) advance();
        int duplicates = 0;
        for (int offset : offsets) {
            Integer id = (first + offset) & 0xFFFF;
            if (!recent.add(id)) {
                duplicates++;
            } else if (oldestFirst.add(id) && oldestFirst.size() > WINDOW) {
                recent.remove(oldestFirst.remove());
            }
        }
        return duplicates;
    }

    /** As the protocol uses it: a check before authentication and a record after. */
    @Benchmark
    @OperationsPerInvocation(ARRIVALS)
    public int window() {
        long first = advance();
        int duplicates = 0;
        for (int offset : offsets) {
            switch (window.check(first + offset)) {
                case DUPLICATE, TOO_OLD -> duplicates++;
                default -> window.record(first + offset);
            }
        }
        return duplicates;
    }

    private long advance() {
        base += span;
        return base;
    }
}
