package dev.windlass.samples.arena.game;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The game as the server runs it. Players give inputs; where they are and whom they hit is decided here. */
public final class World {
    private static final int RESPAWN_TICKS = 50;
    private static final long LONGEST_REWIND_NANOS = 500_000_000;

    private final Map<Integer, Fighter> fighters = new LinkedHashMap<>();
    private final Level level;
    private final Random random;
    private int lastId;

    public World(long seed) {
        level = Level.generate(seed);
        random = new Random(seed);
    }

    public Level level() {
        return level;
    }

    /** Adds a player. A name that is taken gets a number. */
    public Fighter add(String name) {
        int id = ++lastId;
        boolean taken =
                fighters.values().stream().anyMatch(other -> other.player.name().equals(name));
        Fighter fighter = new Fighter(new Player(id, taken ? name + "#" + id : name, 0, 0));
        fighters.put(id, fighter);
        return fighter;
    }

    public void remove(Fighter fighter) {
        fighters.remove(fighter.player.id());
    }

    /** Runs one tick, and returns the shots fired in it. */
    public List<Shot> tick(long nowNanos) {
        List<Shot> shots = new ArrayList<>();
        for (Fighter fighter : fighters.values()) {
            if (!fighter.ship.isAlive() && fighter.inputsDone > 0 && --fighter.respawnTicks <= 0) {
                fighter.ship = spawn();
            }
            // One input a tick, and two while there is a backlog. The extra 2% lets every backlog drain.
            fighter.allowance = Math.min(fighter.allowance + 1.02, Fighter.MOST_PENDING_INPUTS);
            int steps = Math.min(fighter.inputs.size(), fighter.inputs.size() > 2 ? 2 : 1);
            for (; steps > 0 && fighter.allowance >= 1; steps--, fighter.allowance--) {
                Input input = fighter.inputs.remove();
                fighter.inputsDone++;
                fighter.ship = fighter.ship.step(level, input);
                if (fighter.ship.hasJustFired()) {
                    shots.add(fire(fighter, input.viewNanos(), nowNanos));
                }
            }
        }
        fighters.values().forEach(fighter -> fighter.past.add(nowNanos, fighter.ship));
        return shots;
    }

    /** Judges a shot against the ships as the shooter saw them, within a limit, so that nobody has to aim ahead. */
    private Shot fire(Fighter shooter, long viewNanos, long nowNanos) {
        long thenNanos = Math.max(nowNanos - LONGEST_REWIND_NANOS, viewNanos);
        Map<Integer, Ship> targets = new HashMap<>();
        fighters.forEach((id, fighter) -> {
            if (fighter.ship.isAlive() && !fighter.past.isEmpty()) {
                targets.put(id, fighter.past.at(thenNanos));
            }
        });
        Shot shot = Shot.trace(nowNanos, shooter.player.id(), shooter.ship, level, targets);
        Fighter victim = fighters.get(shot.victim());
        if (victim == null) {
            return shot;
        }
        victim.ship = victim.ship.damaged();
        if (victim.ship.isAlive()) {
            return shot;
        }
        victim.respawnTicks = RESPAWN_TICKS;
        victim.player = victim.player.plus(0, 1);
        shooter.player = shooter.player.plus(1, 0);
        return shot.asFatal();
    }

    /** Picks a free place, and asks for less distance from the others with each try. */
    private Ship spawn() {
        for (int gap = 300; ; gap -= 5) {
            float x = random.nextInt(Level.WIDTH);
            float y = random.nextInt(Level.HEIGHT);
            int least = gap;
            if (level.hasRoom(x, y) && fighters.values().stream().allMatch(f -> f.ship.distanceTo(x, y) > least)) {
                return new Ship(x, y, 0, 0, 0, Ship.FULL_HEALTH, 0);
            }
        }
    }
}
