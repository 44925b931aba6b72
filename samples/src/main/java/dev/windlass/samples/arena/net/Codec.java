package dev.windlass.samples.arena.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.samples.arena.game.Input;
import dev.windlass.samples.arena.game.Player;
import dev.windlass.samples.arena.game.Ship;
import dev.windlass.samples.arena.game.Shot;
import dev.windlass.samples.cli.Text;
import java.nio.ByteBuffer;

/** Objects to bytes and back. A reader throws at anything short or out of range, and the listener hangs up. */
final class Codec {
    private static final float LARGEST_NUMBER = 4096;

    /** A ship at a tick, and how many of its player's inputs went into it. */
    record Position(int id, long atNanos, int inputsDone, Ship ship) {}

    private Codec() {}

    static ByteBuffer write(Input input) {
        ByteBuffer out = ByteBuffer.allocate(15).put((byte) input.right()).put((byte) input.down());
        return out.putFloat(input.aim())
                .put(flag(input.fire()))
                .putLong(input.viewNanos())
                .flip();
    }

    static ByteBuffer write(Position position) {
        Ship ship = position.ship();
        ByteBuffer out = ByteBuffer.allocate(38);
        out.putInt(position.id()).putLong(position.atNanos()).putInt(position.inputsDone());
        out.putFloat(ship.x()).putFloat(ship.y()).putFloat(ship.vx()).putFloat(ship.vy());
        return out.putFloat(ship.aim())
                .put((byte) ship.health())
                .put((byte) ship.reloadTicks())
                .flip();
    }

    static ByteBuffer write(Shot shot) {
        ByteBuffer out = ByteBuffer.allocate(33).putLong(shot.atNanos()).putInt(shot.shooter());
        out.putFloat(shot.x()).putFloat(shot.y()).putFloat(shot.endX()).putFloat(shot.endY());
        return out.putInt(shot.victim()).put(flag(shot.fatal())).flip();
    }

    /** Leaves out the id, which travels as the message's key. */
    static ByteBuffer write(Player player) {
        byte[] name = player.name().getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(8 + name.length);
        return out.putInt(player.kills()).putInt(player.deaths()).put(name).flip();
    }

    static Input readInput(ByteBuffer in) {
        return new Input(in.get(), in.get(), number(in), in.get() != 0, in.getLong());
    }

    static Position readPosition(ByteBuffer in) {
        return new Position(in.getInt(), in.getLong(), in.getInt(), readShip(in));
    }

    static Shot readShot(ByteBuffer in) {
        return new Shot(
                in.getLong(), in.getInt(), number(in), number(in), number(in), number(in), in.getInt(), in.get() != 0);
    }

    static Player readPlayer(int id, ByteBuffer in) {
        int kills = in.getInt();
        int deaths = in.getInt();
        return new Player(id, readText(in), kills, deaths);
    }

    /** Reads the rest as one line that is safe to print. */
    static String readText(ByteBuffer in) {
        return Text.printable(UTF_8.decode(in).toString());
    }

    private static Ship readShip(ByteBuffer in) {
        return new Ship(number(in), number(in), number(in), number(in), number(in), in.get(), in.get());
    }

    /** One NaN from one player would otherwise reach everybody's screen. */
    private static float number(ByteBuffer in) {
        float value = in.getFloat();
        if (Float.isNaN(value) || Math.abs(value) > LARGEST_NUMBER) {
            throw new IllegalArgumentException("a number out of range");
        }
        return value;
    }

    private static byte flag(boolean value) {
        return (byte) (value ? 1 : 0);
    }
}
