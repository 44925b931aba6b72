package dev.windlass.samples.arena.game;

import java.util.ArrayDeque;
import java.util.Queue;

/** The player's own ship, which obeys at once: the server's last word, plus the inputs that it had not yet seen. */
public final class Prediction {
    private final Queue<Input> pending = new ArrayDeque<>();
    private int confirmed;
    private Ship ship = new Ship(0, 0, 0, 0, 0, 0, 0);
    private Ship previous = ship;

    /** Takes one step, unless the server has fallen too far behind. Returns whether it did. */
    public boolean step(Level level, Input input) {
        previous = ship;
        if (pending.size() == Fighter.MOST_PENDING_INPUTS) {
            return false;
        }
        pending.add(input);
        ship = ship.step(level, input);
        return true;
    }

    /** Starts again from where the server had the ship after that many inputs. */
    public void correct(Level level, Ship truth, int inputsDone) {
        for (; confirmed < inputsDone && !pending.isEmpty(); confirmed++) {
            pending.remove();
        }
        ship = truth;
        pending.forEach(input -> ship = ship.step(level, input));
    }

    /** Returns the ship after the last step. */
    public Ship ship() {
        return ship;
    }

    /** Returns the ship a share of the way through the last step, for frames that fall between ticks. */
    public Ship during(float share) {
        return previous.towards(ship, share);
    }
}
