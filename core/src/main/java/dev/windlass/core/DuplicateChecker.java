package dev.windlass.core;

/**
 * Spots repeated packets by a short ID that wraps around. Use one for each sender. Not thread-safe.
 *
 * <pre>{@code
 * DuplicateChecker checker = new DuplicateChecker();   // one-byte IDs, the last 32 remembered
 * if (!checker.isDuplicate(datagram.get())) {
 *     handle(datagram);
 * }
 * }</pre>
 *
 * <p>The first ID is accepted, whatever its value. After that, one less than half the range ahead of the newest is
 * new, and any other is old. So choose a width at which the sender never gets half the range ahead of the last packet
 * that arrived, and no packet is overtaken by that many: with 8 bits, that is 128 packets.
 */
public final class DuplicateChecker {
    private final int idBits;
    private final int idMask;
    private final SlidingWindow window;

    /** Makes a checker for one-byte IDs that remembers the last 32. */
    public DuplicateChecker() {
        this(8, 32);
    }

    /**
     * Makes a checker for other sizes.
     *
     * @param idBits the width of an ID, 8 to 32
     * @param windowSize how many IDs to remember: 1 to half the range of IDs, and 1,048,576 at most
     * @throws IllegalArgumentException if either is outside its range
     */
    public DuplicateChecker(int idBits, int windowSize) {
        if (idBits < 8 || idBits > 32) {
            throw new IllegalArgumentException("idBits must be 8 to 32, not " + idBits);
        }
        long halfRange = 1L << (idBits - 1);
        long largest = Math.min(halfRange, SlidingWindow.MAX_SIZE);
        if (windowSize < 1 || windowSize > largest) {
            String reason = windowSize > halfRange && halfRange < SlidingWindow.MAX_SIZE
                    ? ": past half the range, old IDs look like new ones. Use wider IDs or a smaller window"
                    : "";
            throw new IllegalArgumentException(
                    "windowSize must be 1 to " + largest + " for " + idBits + "-bit IDs, not " + windowSize + reason);
        }
        this.idBits = idBits;
        this.idMask = (int) WrappingIds.truncate(-1, idBits);
        this.window = new SlidingWindow(windowSize);
    }

    /** Records the ID and returns whether to drop its packet. Only its low bits count, so a signed byte works. */
    public boolean isDuplicate(int id) {
        if (isNext(id)) {
            window.recordNext();
            return false;
        }
        return recordAny(id).isDuplicate();
    }

    /** Does the same as {@link #isDuplicate}, and returns the reason. */
    public Arrival record(int id) {
        return isNext(id) ? window.recordNext() : recordAny(id);
    }

    /** Returns how many IDs after the first have left the window unseen. */
    public long missed() {
        return window.missed();
    }

    private boolean isNext(int id) {
        return ((id - (int) window.newest()) & idMask) == 1 && !window.isEmpty();
    }

    // Not WrappingIds.expand, which never goes below zero: here 255 after a first ID of 0 is one behind.
    private Arrival recordAny(int id) {
        long newest = window.newest();
        return window.record(newest + WrappingIds.distance(newest, id, idBits));
    }
}
