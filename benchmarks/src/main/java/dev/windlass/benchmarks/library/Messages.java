package dev.windlass.benchmarks.library;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Random;

/** A message is a big-endian 64-bit number, a 64-bit time stamp, and random filler. */
public final class Messages {
    public static final int STAMP_OFFSET = 8;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Messages() {}

    public static byte[] blank(int sizeBytes) {
        byte[] message = new byte[sizeBytes];
        new Random(sizeBytes).nextBytes(message);
        return message;
    }

    /** Writes the number and the stamp into the message, and returns it. */
    public static byte[] label(byte[] message, long number, long stampNanos) {
        LONG.set(message, 0, number);
        LONG.set(message, STAMP_OFFSET, stampNanos);
        return message;
    }
}
