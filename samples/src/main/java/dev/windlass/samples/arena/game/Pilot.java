package dev.windlass.samples.arena.game;

import java.util.Map;

/** Whoever steers a ship: a person at the keyboard, or a bot. */
@FunctionalInterface
public interface Pilot {
    /** Returns the input for one tick, given the other ships, by id, as they were at {@code viewNanos}. */
    Input steer(Level level, Ship own, Map<Integer, Ship> others, long viewNanos);
}
