package dev.windlass.core;

import java.util.Arrays;

/**
 * Remembers which of the most recent 64-bit IDs were seen. Not thread-safe.
 *
 * <pre>{@code
 * SlidingWindow window = new SlidingWindow(1024);
 * if (!window.check(id).isDuplicate() && isAuthentic(packet)) {
 *     window.record(id);   // only now, so that a forged ID cannot move the window
 * }
 * }</pre>
 *
 * <p>IDs are compared by their signed difference, so they may be negative, and may wrap.
 */
public final class SlidingWindow {
    static final int MAX_SIZE = 1 << 20;

    private final int size;

    // A ring of bits, indexed by the ID's low bits. A bit is set for an ID before the newest that is still missing, so
    // IDs that come in order write nothing. The ring has a word to spare, so that the newest ID's word can be cleared
    // whole without touching the oldest ID's. Java shifts a long by the low six bits of the count, so 1L << id is the
    // ID's bit in its word.
    private final long[] words;

    private boolean empty = true;
    private long first;
    private long newest = -1;

    // IDs between the first and the newest that were not seen, inside the window or not.
    private long gaps;

    /**
     * Makes an empty window that covers the newest ID and the {@code size - 1} before it.
     *
     * @throws IllegalArgumentException unless the size is 1 to 1,048,576
     */
    public SlidingWindow(int size) {
        if (size < 1 || size > MAX_SIZE) {
            throw new IllegalArgumentException("window size must be 1 to " + MAX_SIZE + ", not " + size);
        }
        this.size = size;
        int wordsCovered = (size + 63) / 64;
        this.words = new long[Integer.highestOneBit(wordsCovered) * 2];
    }

    /** Returns what {@link #record} would, and changes nothing. */
    public Arrival check(long id) {
        if (empty) {
            return Arrival.NEWEST;
        }
        long ahead = id - newest;
        if (ahead > 0) {
            return ahead < size ? Arrival.NEWEST : Arrival.JUMPED;
        }
        if (ahead <= -size) {
            return Arrival.TOO_OLD;
        }
        return (words[index(id)] & (1L << id)) != 0 ? Arrival.LATE : Arrival.DUPLICATE;
    }

    /** Returns how the ID relates to those before it, and remembers it unless it counts as a duplicate. */
    public Arrival record(long id) {
        if (empty) {
            empty = false;
            first = id;
            newest = id;
            Arrays.fill(words, -1L);
            words[index(id)] = (1L << id) - 1;
            return Arrival.NEWEST;
        }
        Arrival arrival = check(id);
        if (arrival.isDuplicate()) {
            return arrival;
        }
        if (id - newest > 0) {
            advanceTo(id);
        } else {
            words[index(id)] &= ~(1L << id);
            gaps -= id - first > 0 ? 1 : 0;
        }
        return arrival;
    }

    /** The short path: records the ID after the newest, in a window that is not empty. */
    Arrival recordNext() {
        long id = ++newest;
        if ((id & 63) == 0) {
            words[index(id)] = 0;
        }
        return size > 1 ? Arrival.NEWEST : Arrival.JUMPED;
    }

    /** Returns whether nothing was recorded yet. */
    public boolean isEmpty() {
        return empty;
    }

    /** Returns the newest ID recorded, or -1 while the window is empty, as {@link WrappingIds#expand} expects. */
    public long newest() {
        return newest;
    }

    /** Returns how many IDs after the first one recorded have left the window unseen. */
    public long missed() {
        if (gaps == 0) {
            return 0;
        }
        // Counting the gaps that may still be filled here keeps the cost off the path of every packet.
        long stillOpen = 0;
        long remaining = Math.min(size, newest - first);
        for (long id = newest - remaining + 1; remaining > 0; ) {
            long count = Math.min(remaining, 64 - (id & 63));
            stillOpen += Long.bitCount((words[index(id)] >>> id) << (64 - count));
            id += count;
            remaining -= count;
        }
        return gaps - stillOpen;
    }

    private void advanceTo(long id) {
        long ahead = id - newest;
        int wordsEntered = (int) Math.min((ahead + (newest & 63)) >>> 6, words.length);
        words[index(newest)] |= -2L << newest;
        for (int i = 0; i < wordsEntered; i++) {
            words[index(id - 64L * i)] = -1L;
        }
        words[index(id)] &= (1L << id) - 1;
        gaps += ahead - 1;
        newest = id;
    }

    private int index(long id) {
        return (int) (id >> 6) & (words.length - 1);
    }
}
