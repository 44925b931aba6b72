package dev.windlass.testkit;

import java.util.Arrays;

/**
 * A clock and the events still to come. Events of one instant fire in the order of their scheduling.
 *
 * <p>Each event knows its place in the heap, so moving or cancelling one leaves nothing behind.
 */
final class Timeline {
    static final long NEVER = Long.MAX_VALUE;

    private Event[] heap = new Event[64];
    private int size;
    private long scheduled;
    private long nowNanos;

    abstract static class Event {
        private long dueNanos = NEVER;
        private long order;
        private int index = -1;

        abstract void fire();

        /** Returns {@link #NEVER} unless it is scheduled. */
        final long dueNanos() {
            return dueNanos;
        }

        private boolean precedes(Event other) {
            return dueNanos < other.dueNanos || (dueNanos == other.dueNanos && order < other.order);
        }
    }

    long now() {
        return nowNanos;
    }

    /** Returns the time that far ahead, or {@link #NEVER} if the clock does not reach it. */
    long in(long nanos) {
        return nanos >= NEVER - nowNanos ? NEVER : nowNanos + nanos;
    }

    long nextDue() {
        return size == 0 ? NEVER : heap[0].dueNanos;
    }

    /** Schedules the event, or moves it if it is scheduled. */
    void schedule(Event event, long dueNanos) {
        if (dueNanos == NEVER) {
            cancel(event);
            return;
        }
        event.dueNanos = Math.max(dueNanos, nowNanos);
        event.order = scheduled++;
        if (event.index >= 0) {
            settle(event, event.index);
            return;
        }
        if (size == heap.length) {
            heap = Arrays.copyOf(heap, size * 2);
        }
        settle(event, size++);
    }

    void cancel(Event event) {
        int hole = event.index;
        if (hole < 0) {
            return;
        }
        event.index = -1;
        event.dueNanos = NEVER;
        Event last = heap[--size];
        heap[size] = null;
        if (hole < size) {
            settle(last, hole);
        }
    }

    /** Fires the first event, at its own time, if that is no later than the limit. */
    boolean fireNext(long limitNanos) {
        if (size == 0 || heap[0].dueNanos > limitNanos) {
            return false;
        }
        Event event = heap[0];
        nowNanos = event.dueNanos;
        cancel(event);
        event.fire();
        return true;
    }

    /** Fires all that is due up to that time, and leaves the clock there. */
    void advanceTo(long nanos) {
        while (nextDue() <= nanos && size > 0) {
            fireNext(nanos);
        }
        nowNanos = Math.max(nowNanos, nanos);
    }

    private void settle(Event event, int start) {
        int hole = start;
        while (hole > 0 && event.precedes(heap[(hole - 1) >>> 1])) {
            int parent = (hole - 1) >>> 1;
            place(heap[parent], hole);
            hole = parent;
        }
        if (hole == start) {
            for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
                if (child + 1 < size && heap[child + 1].precedes(heap[child])) {
                    child++;
                }
                if (!heap[child].precedes(event)) {
                    break;
                }
                place(heap[child], hole);
                hole = child;
            }
        }
        place(event, hole);
    }

    private void place(Event event, int index) {
        heap[index] = event;
        event.index = index;
    }
}
