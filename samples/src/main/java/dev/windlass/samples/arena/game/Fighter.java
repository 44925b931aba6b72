package dev.windlass.samples.arena.game;

import java.util.ArrayDeque;
import java.util.Queue;

/** All that the server knows of one player. */
public final class Fighter {
    /** A client stops at this many inputs that the server has not confirmed. */
    public static final int MOST_PENDING_INPUTS = 60;

    final Queue<Input> inputs = new ArrayDeque<>();
    final Track past = new Track();
    Player player;

    /** A wreck until the first input shows that the player has the level. */
    Ship ship = new Ship(0, 0, 0, 0, 0, 0, 0);

    int inputsDone;
    int respawnTicks;

    /** The steps that this player may still take. It grows with time, so sending faster does not move faster. */
    double allowance = MOST_PENDING_INPUTS;

    Fighter(Player player) {
        this.player = player;
    }

    /** Queues an input, or throws if the client has sent more than the protocol allows. */
    public void queue(Input input) {
        if (inputs.size() == MOST_PENDING_INPUTS) {
            throw new IllegalArgumentException("too many inputs");
        }
        inputs.add(input);
    }

    public Player player() {
        return player;
    }

    public Ship ship() {
        return ship;
    }

    /** Returns how many of the player's inputs have gone into {@link #ship}. */
    public int inputsDone() {
        return inputsDone;
    }
}
