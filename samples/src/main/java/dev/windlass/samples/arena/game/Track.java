package dev.windlass.samples.arena.game;

import java.util.Map;
import java.util.TreeMap;

/** A ship's recent past, on the server's clock. The client draws from it, and the server judges shots by it. */
public final class Track {
    private static final int REMEMBERED = 64;

    private final TreeMap<Long, Ship> states = new TreeMap<>();

    /** Takes a state. They may come in any order, and with gaps. */
    public void add(long atNanos, Ship ship) {
        states.put(atNanos, ship);
        if (states.size() > REMEMBERED) {
            states.pollFirstEntry();
        }
    }

    public boolean isEmpty() {
        return states.isEmpty();
    }

    /** Returns the time of the newest state, of which there must be one. */
    public long newestNanos() {
        return states.lastKey();
    }

    /** Returns the ship between the two states around that time. Past either end it stands still: it never guesses. */
    public Ship at(long nanos) {
        Map.Entry<Long, Ship> before = states.floorEntry(nanos);
        Map.Entry<Long, Ship> after = states.higherEntry(nanos);
        if (before == null || after == null) {
            return (before == null ? states.firstEntry() : before).getValue();
        }
        float share = (nanos - before.getKey()) / (float) (after.getKey() - before.getKey());
        return before.getValue().towards(after.getValue(), share);
    }
}
