package dev.windlass.reliability.rogue;

import dev.windlass.reliability.wire.PacketType;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Clear packets and parameters with whatever values a test likes, under a valid checksum. */
public final class Packets {
    public static final int REQUEST_BYTES = 512;

    private Packets() {}

    public static byte[] clear(int type, int connectionId, int index, byte[] body) {
        boolean request = type == PacketType.HELLO || type == PacketType.DISCOVER;
        return clear(type, connectionId, index, body, request ? REQUEST_BYTES : 0);
    }

    public static byte[] clear(int type, int connectionId, int index, byte[] body, int leastBytes) {
        byte[] start = new Bytes()
                .u8(type << 2)
                .fixed(connectionId, 4)
                .u8(index)
                .raw(body)
                .toArray();
        return withChecksum(Arrays.copyOf(start, Math.max(start.length, leastBytes - 4)));
    }

    public static byte[] withChecksum(byte[] start) {
        CRC32C crc = new CRC32C();
        crc.update(start);
        return new Bytes().raw(start).fixed(crc.getValue(), 4).toArray();
    }

    public static byte[] parameter(long id, int value) {
        return parameter(id, new Bytes().fixed(value, 4).toArray());
    }

    public static byte[] parameter(long id, byte[] value) {
        return new Bytes().varint(id).block(value).toArray();
    }

    /** Lawful parameters. A later one with the same ID overrides any of them. */
    public static byte[] parameters(int connectionId) {
        return Bytes.join(
                parameter(0, connectionId),
                parameter(1, 1200),
                parameter(2, 1 << 20),
                parameter(3, 2 << 20),
                parameter(4, 5000),
                parameter(5, 30_000));
    }
}
