package dev.windlass.core;

import java.util.TreeSet;

/** What a window promises, said with a set that forgets nothing. */
final class SetModel {
    private final TreeSet<Long> seen = new TreeSet<>();
    private final int size;
    private long first;

    SetModel(int size) {
        this.size = size;
    }

    Arrival record(long id) {
        if (seen.isEmpty()) {
            first = id;
            seen.add(id);
            return Arrival.NEWEST;
        }
        long newest = newest();
        if (newest - id >= size) {
            return Arrival.TOO_OLD;
        }
        if (!seen.add(id)) {
            return Arrival.DUPLICATE;
        }
        if (id < newest) {
            return Arrival.LATE;
        }
        return id - newest >= size ? Arrival.JUMPED : Arrival.NEWEST;
    }

    long newest() {
        return seen.last();
    }

    long missed() {
        long lastToLeave = newest() - size;
        return lastToLeave <= first
                ? 0
                : lastToLeave
                        - first
                        - seen.subSet(first, false, lastToLeave, true).size();
    }
}
