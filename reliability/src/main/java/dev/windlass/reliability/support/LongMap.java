package dev.windlass.reliability.support;

import java.security.SecureRandom;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A hash table from a {@code long} to an object and a second {@code long}, with no allocation per entry. A peer may
 * choose the keys, so the hash is secret.
 */
public final class LongMap<V> {
    private static final long SECRET = new SecureRandom().nextLong();
    private static final long[] NO_LONGS = {};
    private static final Object[] NO_OBJECTS = {};

    private long[] keys = NO_LONGS;
    private long[] numbers = NO_LONGS;
    private @Nullable Object[] values = NO_OBJECTS;
    private int size;

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** Returns the number of slots, which is what a call to {@link #sortedKeys} costs. */
    public int capacity() {
        return keys.length;
    }

    @SuppressWarnings("unchecked")
    public @Nullable V get(long key) {
        return size == 0 ? null : (V) values[slot(key)];
    }

    /** Returns the number stored with the key, or {@code absent}. */
    public long number(long key, long absent) {
        if (size == 0) {
            return absent;
        }
        int slot = slot(key);
        return values[slot] == null ? absent : numbers[slot];
    }

    public void put(long key, V value) {
        put(key, value, 0);
    }

    public void put(long key, V value, long number) {
        if (size >= keys.length / 2) {
            resize(Math.max(8, keys.length * 2));
        }
        int slot = slot(key);
        if (values[slot] == null) {
            size++;
        }
        keys[slot] = key;
        values[slot] = value;
        numbers[slot] = number;
    }

    @SuppressWarnings("unchecked")
    public @Nullable V remove(long key) {
        if (size == 0) {
            return null;
        }
        int hole = slot(key);
        V removed = (V) values[hole];
        if (removed == null) {
            return null;
        }
        // Entries that probed past the hole move back into it, so that lookups need no tombstones.
        int mask = keys.length - 1;
        for (int i = (hole + 1) & mask; values[i] != null; i = (i + 1) & mask) {
            if (((i - hash(keys[i])) & mask) >= ((i - hole) & mask)) {
                keys[hole] = keys[i];
                values[hole] = values[i];
                numbers[hole] = numbers[i];
                hole = i;
            }
        }
        values[hole] = null;
        size--;
        return removed;
    }

    /** Returns the keys in ascending order, so that no behaviour depends on the secret hash. */
    public long[] sortedKeys() {
        long[] sorted = new long[size];
        for (int i = 0, count = 0; count < size; i++) {
            if (values[i] != null) {
                sorted[count++] = keys[i];
            }
        }
        Arrays.sort(sorted);
        return sorted;
    }

    /** Gives back the room that a burst took. */
    public void trim() {
        if (keys.length > 32 && size < keys.length / 8) {
            resize(Math.max(8, Integer.highestOneBit(size) * 4));
        }
    }

    private int slot(long key) {
        int mask = keys.length - 1;
        int slot = hash(key) & mask;
        while (values[slot] != null && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private static int hash(long key) {
        long mixed = (key ^ SECRET) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * (SECRET | 1);
        return (int) (mixed >>> 32);
    }

    private void resize(int capacity) {
        long[] oldKeys = keys;
        long[] oldNumbers = numbers;
        @Nullable Object[] oldValues = values;
        keys = new long[capacity];
        numbers = new long[capacity];
        values = new Object[capacity];
        for (int i = 0; i < oldKeys.length; i++) {
            if (oldValues[i] != null) {
                int slot = slot(oldKeys[i]);
                keys[slot] = oldKeys[i];
                numbers[slot] = oldNumbers[i];
                values[slot] = oldValues[i];
            }
        }
    }
}
