package dev.windlass.reliability.match;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** Makes and recognises payloads: a label of up to four bytes, then noise that depends on a salt. */
final class Payloads {
    static final int LABEL_BYTES = 4;

    /** A prime, so that a misplaced fragment or block does not land on equal bytes. */
    private static final int PERIOD = 1_000_003;

    private static final byte[] NOISE = new byte[PERIOD];

    static {
        new SplittableRandom(1).nextBytes(NOISE);
    }

    private Payloads() {}

    static void write(byte[] into, int offset, int size, int label, long salt) {
        for (int i = 0; i < Math.min(size, LABEL_BYTES); i++) {
            into[offset + i] = (byte) (label >>> (8 * i));
        }
        int from = start(label, salt);
        for (int at = LABEL_BYTES; at < size; from = 0) {
            int length = Math.min(size - at, PERIOD - from);
            System.arraycopy(NOISE, from, into, offset + at, length);
            at += length;
        }
    }

    /** Returns as much of the label as the payload holds. */
    static int label(ByteBuffer payload) {
        int label = 0;
        for (int i = 0; i < Math.min(payload.limit(), LABEL_BYTES); i++) {
            label |= (payload.get(i) & 0xFF) << (8 * i);
        }
        return label;
    }

    static boolean hasNoise(ByteBuffer payload, int label, long salt) {
        int from = start(label, salt);
        for (int at = LABEL_BYTES; at < payload.limit(); from = 0) {
            int length = Math.min(payload.limit() - at, PERIOD - from);
            if (payload.slice(at, length).mismatch(ByteBuffer.wrap(NOISE, from, length)) >= 0) {
                return false;
            }
            at += length;
        }
        return true;
    }

    private static int start(int label, long salt) {
        return Math.floorMod(salt + label * 7919L, PERIOD);
    }
}
