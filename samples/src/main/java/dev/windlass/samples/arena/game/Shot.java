package dev.windlass.samples.arena.game;

import java.util.Map;

/** A beam, and whom it hit: a player's id, or {@link Player#NOBODY}. */
public record Shot(long atNanos, int shooter, float x, float y, float endX, float endY, int victim, boolean fatal) {
    private static final int RANGE = 340;
    private static final int STRIDE = 4;

    /** Follows the gun's line to the first wall or other ship. */
    public static Shot trace(long atNanos, int shooter, Ship gun, Level level, Map<Integer, Ship> targets) {
        float strideX = (float) Math.cos(gun.aim()) * STRIDE;
        float strideY = (float) Math.sin(gun.aim()) * STRIDE;
        float x = gun.x();
        float y = gun.y();
        int victim = Player.NOBODY;
        for (int gone = 0; gone < RANGE && victim == Player.NOBODY && !level.isWall(x, y); gone += STRIDE) {
            x += strideX;
            y += strideY;
            for (Map.Entry<Integer, Ship> target : targets.entrySet()) {
                Ship ship = target.getValue();
                if (target.getKey() != shooter && ship.isAlive() && ship.distanceTo(x, y) <= Ship.RADIUS + 2) {
                    victim = target.getKey();
                }
            }
        }
        return new Shot(atNanos, shooter, gun.x(), gun.y(), x, y, victim, false);
    }

    Shot at(long nanos) {
        return new Shot(nanos, shooter, x, y, endX, endY, victim, fatal);
    }

    Shot asFatal() {
        return new Shot(atNanos, shooter, x, y, endX, endY, victim, true);
    }
}
