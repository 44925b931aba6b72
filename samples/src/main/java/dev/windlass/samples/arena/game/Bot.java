package dev.windlass.samples.arena.game;

import java.util.Comparator;
import java.util.Map;
import java.util.Random;

/** Wanders about and shoots at the nearest ship, slowly and badly enough to be beaten. */
public final class Bot implements Pilot {
    private static final double TURN_PER_TICK = 0.14;

    private final Random random;
    private double heading;

    public Bot(long seed) {
        random = new Random(seed);
    }

    @Override
    public Input steer(Level level, Ship own, Map<Integer, Ship> others, long viewNanos) {
        if (Math.hypot(own.vx(), own.vy()) < 1) {
            heading = random.nextDouble(2 * Math.PI);
        } else if (random.nextInt(20) == 0) {
            // Heading for somewhere near the middle keeps the bots off the edges.
            heading = Math.atan2(
                    Level.HEIGHT * random.nextDouble(0.2, 0.8) - own.y(),
                    Level.WIDTH * random.nextDouble(0.15, 0.85) - own.x());
        }
        double wanted = others.values().stream()
                .filter(Ship::isAlive)
                .min(Comparator.comparingDouble(other -> other.distanceTo(own.x(), own.y())))
                .map(other -> Math.atan2(other.y() - own.y(), other.x() - own.x()))
                .orElse(heading);
        double turn = Math.IEEEremainder(wanted - own.aim(), 2 * Math.PI);
        double aim = own.aim() + Math.max(-TURN_PER_TICK, Math.min(TURN_PER_TICK, turn)) + random.nextGaussian(0, 0.05);
        boolean fire = random.nextInt(6) == 0
                && Shot.trace(viewNanos, Player.NOBODY, own, level, others).victim() != Player.NOBODY;
        return new Input(
                (int) Math.round(Math.cos(heading)),
                (int) Math.round(Math.sin(heading)),
                (float) Math.IEEEremainder(aim, 2 * Math.PI),
                fire,
                viewNanos);
    }
}
