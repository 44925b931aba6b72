package dev.windlass.reliability.fuzz;

import java.util.Arrays;

/** Reads a fuzzer's bytes as choices. Past their end every choice is 0. */
final class Input {
    private final byte[] bytes;
    private int position;

    Input(byte[] bytes) {
        this.bytes = bytes;
    }

    boolean hasMore() {
        return position < bytes.length;
    }

    int u8() {
        return hasMore() ? bytes[position++] & 0xFF : 0;
    }

    int below(int bound) {
        return u8() % bound;
    }

    <T> T oneOf(T[] choices) {
        return choices[below(choices.length)];
    }

    boolean flag() {
        return below(2) == 1;
    }

    long fixed(int count) {
        long value = 0;
        for (int i = 0; i < count; i++) {
            value = value << 8 | u8();
        }
        return value;
    }

    /** Returns any number, but mostly a small one, and often one beside a power of two. */
    long number() {
        int choice = u8();
        if (choice < 208) {
            return choice % 8;
        } else if (choice < 232) {
            return u8();
        } else if (choice < 240) {
            return fixed(2);
        }
        return choice < 254 ? (1L << below(64)) + below(5) - 2 : fixed(8);
    }

    /** Returns up to 255 bytes. */
    byte[] bytes() {
        int from = Math.min(position + 1, bytes.length);
        position = Math.min(from + u8(), bytes.length);
        return Arrays.copyOfRange(bytes, from, position);
    }
}
