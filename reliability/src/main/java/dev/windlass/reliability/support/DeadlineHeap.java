package dev.windlass.reliability.support;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** A binary heap of things that fall due. Each knows its place, so that moving or removing one is logarithmic. */
public final class DeadlineHeap<T extends DeadlineHeap.Node> {
    /** The deadline of something that never falls due. */
    public static final long NEVER = Long.MAX_VALUE;

    private final ArrayList<T> nodes = new ArrayList<>();

    /** Something that is in at most one heap. */
    public abstract static class Node {
        long deadlineNanos;
        int place = -1;
    }

    /** Returns the earliest deadline, or {@link #NEVER}. */
    public long nextDeadlineNanos() {
        return nodes.isEmpty() ? NEVER : nodes.get(0).deadlineNanos;
    }

    /** Removes and returns the earliest node if it is due. */
    public @Nullable T pollDue(long nowNanos) {
        if (nextDeadlineNanos() > nowNanos) {
            return null;
        }
        T due = nodes.get(0);
        remove(due);
        return due;
    }

    /** Adds the node, or moves it. */
    public void schedule(T node, long deadlineNanos) {
        if (node.place < 0) {
            node.place = nodes.size();
            nodes.add(node);
        }
        node.deadlineNanos = deadlineNanos;
        settle(node, node.place);
    }

    /** Removes the node if it is there. */
    public void remove(T node) {
        int place = node.place;
        if (place >= 0) {
            node.place = -1;
            T last = nodes.remove(nodes.size() - 1);
            if (place < nodes.size()) {
                settle(last, place);
            }
        }
    }

    /** Gives back the room that a burst took. */
    public void trim() {
        if (nodes.isEmpty()) {
            nodes.trimToSize();
        }
    }

    private void settle(T node, int from) {
        int place = from;
        while (place > 0 && nodes.get((place - 1) / 2).deadlineNanos > node.deadlineNanos) {
            put(nodes.get((place - 1) / 2), place);
            place = (place - 1) / 2;
        }
        for (int child = 2 * place + 1; child < nodes.size(); child = 2 * place + 1) {
            if (child + 1 < nodes.size() && nodes.get(child + 1).deadlineNanos < nodes.get(child).deadlineNanos) {
                child++;
            }
            if (nodes.get(child).deadlineNanos >= node.deadlineNanos) {
                break;
            }
            put(nodes.get(child), place);
            place = child;
        }
        put(node, place);
    }

    private void put(T node, int place) {
        nodes.set(place, node);
        node.place = place;
    }
}
