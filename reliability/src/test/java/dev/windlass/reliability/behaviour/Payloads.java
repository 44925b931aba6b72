package dev.windlass.reliability.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.fail;

import dev.windlass.reliability.Delivery;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;

/** Payloads that a receiver can check without a copy of what was sent. */
final class Payloads {
    static final int KIB = 1 << 10;
    static final int MIB = 1 << 20;

    private static final List<Delivery> MODES = List.of(Delivery.values());
    private static final byte[] NOISE = new byte[65_521];

    static {
        new SplittableRandom(1).nextBytes(NOISE);
    }

    private Payloads() {}

    static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    /** Returns each delivery in turn. */
    static Delivery mode(int number) {
        return MODES.get(number % MODES.size());
    }

    /** Returns noise that depends on the number and the size, and starts with the number if that fits. */
    static byte[] numbered(int number, int sizeBytes) {
        ByteBuffer out = ByteBuffer.allocate(sizeBytes);
        long start = sizeBytes;
        if (sizeBytes >= Integer.BYTES) {
            out.putInt(number);
            start += number * 7919L;
        }
        for (int from = Math.floorMod(start, NOISE.length); out.hasRemaining(); from = 0) {
            out.put(NOISE, from, Math.min(out.remaining(), NOISE.length - from));
        }
        return out.array();
    }

    /** Returns the number of an unaltered payload, or -1 if it is too short to hold one. */
    static int verify(ByteBuffer payload) {
        int number = payload.remaining() < Integer.BYTES ? -1 : payload.getInt(0);
        if (!payload.equals(ByteBuffer.wrap(numbered(number, payload.remaining())))) {
            fail("message " + number + " of " + payload.remaining() + " bytes was altered");
        }
        return number;
    }
}
