package dev.windlass.reliability.support;

/** A first-in-first-out queue of pairs of {@code long}, with no allocation per entry. Its user bounds it. */
public final class PairQueue {
    private static final long[] NONE = {};

    private long[] ring = NONE;
    private int head;
    private int used;

    public boolean isEmpty() {
        return used == 0;
    }

    public int size() {
        return used / 2;
    }

    public void add(long first, long second) {
        if (used == ring.length) {
            resize(Math.max(8, used * 2));
        }
        int tail = (head + used) & (ring.length - 1);
        ring[tail] = first;
        ring[tail + 1] = second;
        used += 2;
    }

    /** Returns the first half of the oldest pair. */
    public long first() {
        return ring[head];
    }

    /** Returns the second half of the oldest pair. */
    public long second() {
        return ring[head + 1];
    }

    /** Removes the oldest pair. */
    public void remove() {
        head = (head + 2) & (ring.length - 1);
        used -= 2;
    }

    public void clear() {
        used = 0;
    }

    /** Gives back the room that a burst took. */
    public void trim() {
        if (ring.length > 64 && used < ring.length / 8) {
            resize(Math.max(8, Integer.highestOneBit(used) * 4));
        }
    }

    private void resize(int capacity) {
        long[] moved = new long[capacity];
        for (int i = 0; i < used; i++) {
            moved[i] = ring[(head + i) & (ring.length - 1)];
        }
        ring = moved;
        head = 0;
    }
}
