package dev.windlass.samples.arena.game;

/**
 * What a player does during one tick.
 *
 * @param right only its sign counts, so that nobody can ask for more speed
 * @param down likewise
 * @param aim in radians
 * @param viewNanos the moment on the server's clock that the player's screen showed
 */
public record Input(int right, int down, float aim, boolean fire, long viewNanos) {
    public Input {
        right = Integer.signum(right);
        down = Integer.signum(down);
    }
}
