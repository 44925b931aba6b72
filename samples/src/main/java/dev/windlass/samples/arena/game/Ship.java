package dev.windlass.samples.arena.game;

/** A ship at one moment. Client and server share {@link #step}, which is why the client can predict its own. */
public record Ship(float x, float y, float vx, float vy, float aim, int health, int reloadTicks) {
    public static final float RADIUS = 12;
    public static final int FULL_HEALTH = 4;

    private static final int RELOAD_TICKS = 11;
    private static final float THRUST = 2.1f;
    private static final float GLIDE = 0.7f;

    public boolean isAlive() {
        return health > 0;
    }

    /** Returns whether the step that led here fired a shot. */
    public boolean hasJustFired() {
        return isAlive() && reloadTicks == RELOAD_TICKS;
    }

    /** Returns the ship one tick later. Each axis moves by itself, so that it slides along walls. */
    public Ship step(Level level, Input input) {
        if (!isAlive()) {
            return this;
        }
        float thrust = input.right() != 0 && input.down() != 0 ? THRUST * 0.707f : THRUST;
        float newVx = vx * GLIDE + input.right() * thrust;
        float newVy = vy * GLIDE + input.down() * thrust;
        if (!level.hasRoom(x + newVx, y)) {
            newVx = 0;
        }
        if (!level.hasRoom(x + newVx, y + newVy)) {
            newVy = 0;
        }
        int reload = reloadTicks > 0 ? reloadTicks - 1 : input.fire() ? RELOAD_TICKS : 0;
        return new Ship(x + newVx, y + newVy, newVx, newVy, input.aim(), health, reload);
    }

    /** Returns the ship a share of the way, from 0 to 1, to a later state. A wreck stays put until it respawns. */
    public Ship towards(Ship next, float share) {
        if (!isAlive()) {
            return this;
        }
        float turn = (float) Math.IEEEremainder(next.aim - aim, 2 * Math.PI);
        return new Ship(
                x + (next.x - x) * share, y + (next.y - y) * share, vx, vy, aim + turn * share, health, reloadTicks);
    }

    Ship damaged() {
        return new Ship(x, y, vx, vy, aim, health - 1, reloadTicks);
    }

    public double distanceTo(float otherX, float otherY) {
        return Math.sqrt((otherX - x) * (otherX - x) + (otherY - y) * (otherY - y));
    }
}
