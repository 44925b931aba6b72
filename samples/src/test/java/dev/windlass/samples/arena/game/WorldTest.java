package dev.windlass.samples.arena.game;

import static dev.windlass.samples.arena.game.Ticker.TICK_NANOS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class WorldTest {
    private final World world = new World(1);
    private final Fighter ada = world.add("ada");

    @Test
    void sendingInputsFasterGainsOnlyTheAllowance() {
        for (int tick = 0; tick < 1000; tick++) {
            while (ada.inputs.size() < 10) {
                ada.queue(new Input(100, 0, 0, false, 0));
            }
            world.tick(tick * TICK_NANOS);
        }
        assertEquals(1020 + Fighter.MOST_PENDING_INPUTS, ada.inputsDone(), 2);
    }

    @Test
    void aShotHitsWhatTheShooterSawButNotWhatWasThereLongAgo() {
        Fighter bob = world.add("bob");
        bob.ship = shipAt(200, 48);
        world.tick(0);
        bob.ship = shipAt(48, 300);
        world.tick(TICK_NANOS);

        assertEquals(bob.player().id(), fireAlongTheTop(0, 10 * TICK_NANOS).victim());
        assertEquals(Player.NOBODY, fireAlongTheTop(TICK_NANOS, 11 * TICK_NANOS).victim());
        assertEquals(Player.NOBODY, fireAlongTheTop(0, 30 * TICK_NANOS).victim());
        assertEquals(Ship.FULL_HEALTH - 1, bob.ship().health());
    }

    @Test
    void wallsHoldAShipIn() {
        Ship ship = shipAt(100, 48);
        for (int tick = 0; tick < 100; tick++) {
            ship = ship.step(world.level(), new Input(-1, -1, 0, false, 0));
        }
        assertTrue(world.level().hasRoom(ship.x(), ship.y()) && ship.x() < 48, ship::toString);
    }

    @Test
    void aTakenNameGetsANumber() {
        assertEquals("ada#2", world.add("ada").player().name());
    }

    private Shot fireAlongTheTop(long viewNanos, long nowNanos) {
        ada.ship = shipAt(48, 48);
        ada.queue(new Input(0, 0, 0, true, viewNanos));
        return world.tick(nowNanos).get(0);
    }

    private static Ship shipAt(float x, float y) {
        return new Ship(x, y, 0, 0, 0, Ship.FULL_HEALTH, 0);
    }
}
