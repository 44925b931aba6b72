package dev.windlass.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class PacketHeaderTest {
    private final PacketHeader header = new PacketHeader();

    @Test
    void writesTheDocumentedBytesInEitherByteOrder() {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            ByteBuffer out = ByteBuffer.allocate(PacketHeader.MIN_LENGTH + PacketHeader.MAX_LENGTH)
                    .order(order);
            PacketHeader.write(out, 1, 0x01020304, 0x1FF, 1);
            PacketHeader.write(out, 63, 0xCAFEF00D, 0x11_8899AABBL, 4);
            assertEquals("0401020304ff" + "ffcafef00d8899aabb", HexFormat.of().formatHex(out.array()));
            assertEquals(order, out.order());
        }
    }

    @Property(seed = "5")
    void readsWhatWasWrittenWithoutMovingTheBuffer(
            @ForAll @IntRange(max = 63) int type,
            @ForAll int connectionId,
            @ForAll @LongRange(max = 1L << 62) long packetId,
            @ForAll @IntRange(min = 1, max = 4) int idBytes,
            @ForAll @IntRange(max = 7) int offset,
            @ForAll boolean littleEndian) {
        ByteBuffer out = ByteBuffer.allocate(16).position(offset);
        PacketHeader.write(out, type, connectionId, packetId, idBytes);
        ByteBuffer in = out.flip().position(offset).asReadOnlyBuffer();
        in.order(littleEndian ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);

        assertTrue(header.wrap(in));
        assertEquals(type, header.type());
        assertEquals(connectionId, header.connectionId());
        assertEquals(idBytes, header.packetIdBytes());
        assertEquals(packetId % (1L << (8 * idBytes)), header.truncatedPacketId());
        assertEquals(packetId, header.packetId(packetId - 1));
        assertEquals(offset, in.position());
        assertEquals(in.remaining(), header.length());
    }

    @Test
    void staysOnTheHeaderWhenThePositionMoves() {
        ByteBuffer in = ByteBuffer.wrap(HexFormat.of().parseHex("09000000079b32ffff"));
        assertTrue(header.wrap(in));
        in.position(in.limit());
        assertEquals(7, header.connectionId());
        assertEquals(0xa82f9b32L, header.packetId(0xa82f30eaL));
    }

    @Test
    void aHeaderCutShortIsRefusedAndThePreviousOneForgotten() {
        for (int idBytes = 1; idBytes <= 4; idBytes++) {
            ByteBuffer whole = ByteBuffer.allocate(PacketHeader.MAX_LENGTH);
            PacketHeader.write(whole, 5, 6, 7, idBytes);
            whole.flip();
            for (int length = 0; length < whole.limit(); length++) {
                assertTrue(header.wrap(whole));
                assertFalse(header.wrap(whole.duplicate().limit(length)));
                assertThrows(IllegalStateException.class, header::connectionId);
            }
        }
    }

    @Test
    void aRefusedWriteLeavesTheBufferAlone() {
        ByteBuffer out = ByteBuffer.allocate(8);
        assertThrows(IllegalArgumentException.class, () -> PacketHeader.write(out, 64, 1, 1, 1));
        assertThrows(IllegalArgumentException.class, () -> PacketHeader.write(out, -1, 1, 1, 1));
        assertThrows(IllegalArgumentException.class, () -> PacketHeader.write(out, 1, 1, 1, 0));
        assertThrows(IllegalArgumentException.class, () -> PacketHeader.write(out, 1, 1, 1, 5));
        assertThrows(BufferOverflowException.class, () -> PacketHeader.write(out, 1, 1, 1, 4));
        assertEquals(ByteBuffer.allocate(8), out);
    }
}
