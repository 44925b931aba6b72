package dev.windlass.samples.arena.game;

import java.nio.ByteBuffer;
import java.util.Random;

/** The map: a byte for each tile, then the ground's height at each pixel. Any bytes of the right size are a level. */
public final class Level {
    public static final int TILE = 32;
    public static final int COLUMNS = 30;
    public static final int ROWS = 20;
    public static final int WIDTH = COLUMNS * TILE;
    public static final int HEIGHT = ROWS * TILE;
    public static final int SIZE_BYTES = COLUMNS * ROWS + WIDTH * HEIGHT;

    private final ByteBuffer bytes;

    /** Reads a level in place, from {@link #SIZE_BYTES} bytes. */
    public Level(ByteBuffer bytes) {
        this.bytes = bytes.slice(0, SIZE_BYTES).asReadOnlyBuffer();
    }

    /** Makes a level of short walls, the same from either end. */
    public static Level generate(long seed) {
        Random random = new Random(seed);
        byte[] bytes = new byte[SIZE_BYTES];
        for (int tile = 0; tile < COLUMNS * ROWS; tile++) {
            boolean edge = tile < COLUMNS || tile >= COLUMNS * (ROWS - 1) || (tile + 1) % COLUMNS < 2;
            bytes[tile] = (byte) (edge ? 1 : 0);
        }
        for (int top = 3; top < ROWS / 2; top += 5) {
            for (int left = 3; left < COLUMNS - 3; left += 7) {
                int stride = random.nextBoolean() ? 1 : COLUMNS;
                int tile = top * COLUMNS + left + (stride == 1 ? random.nextInt(2) * COLUMNS : random.nextInt(3));
                for (int length = 2 + random.nextInt(2); length > 0; length--, tile += stride) {
                    bytes[tile] = 1;
                    bytes[COLUMNS * ROWS - 1 - tile] = 1;
                }
            }
        }
        double[] across = hills(WIDTH, random);
        double[] along = hills(HEIGHT, random);
        double[] slant = hills(WIDTH + HEIGHT, random);
        for (int y = 0, at = COLUMNS * ROWS; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                bytes[at++] = (byte) (128 + 42 * (across[x] + along[y] + slant[x + y]));
            }
        }
        return new Level(ByteBuffer.wrap(bytes));
    }

    private static double[] hills(int length, Random random) {
        double phase = random.nextDouble(100);
        double[] heights = new double[length];
        for (int i = 0; i < length; i++) {
            heights[i] = 0.7 * Math.sin(phase + i / 110.0) + 0.3 * Math.sin(3 * phase + i / 47.0);
        }
        return heights;
    }

    /** Returns a view of the bytes, with a position of its own. */
    public ByteBuffer bytes() {
        return bytes.duplicate();
    }

    public boolean isWall(float x, float y) {
        boolean inside = x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT;
        return !inside || bytes.get((int) y / TILE * COLUMNS + (int) x / TILE) != 0;
    }

    /** Returns whether a ship fits here. */
    public boolean hasRoom(float x, float y) {
        float r = Ship.RADIUS;
        return !(isWall(x - r, y - r) || isWall(x + r, y - r) || isWall(x - r, y + r) || isWall(x + r, y + r));
    }

    /** Returns the ground's height, from 0 to 255. It is only for looks, and to make the download worth a bar. */
    public int heightAt(int x, int y) {
        return Byte.toUnsignedInt(bytes.get(COLUMNS * ROWS + y * WIDTH + x));
    }
}
