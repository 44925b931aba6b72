package dev.windlass.core;

import java.nio.BufferOverflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of a packet's header, read in place. Not thread-safe.
 *
 * <pre>{@code
 * PacketHeader.write(out, type, connectionId, id, WrappingIds.bytesNeeded(id, largestAcked));
 *
 * if (header.wrap(datagram)) {
 *     long id = header.packetId(window.newest());
 *     datagram.position(datagram.position() + header.length());
 * }
 * }</pre>
 *
 * <p>Numbers are big-endian, whatever the buffer's byte order:
 *
 * <pre>
 *  byte 0                    bytes 1 to 4          bytes 5 to 4 + n
 * +--------------+---------+---------------------+------------------------+
 * | type         | n - 1   | connection ID       | low bytes of packet ID |
 * | high 6 bits  | 2 bits  | 32 bits             | n bytes, 1 to 4        |
 * +--------------+---------+---------------------+------------------------+
 * </pre>
 *
 * <p>The accessors throw {@link IllegalStateException} unless the last {@link #wrap} returned true.
 */
public final class PacketHeader {
    /** The length in bytes of a header with a one-byte packet ID. */
    public static final int MIN_LENGTH = 6;

    /** The length in bytes of a header with a four-byte packet ID. */
    public static final int MAX_LENGTH = 9;

    private static final int CONNECTION_ID_OFFSET = 1;
    private static final int PACKET_ID_OFFSET = 5;
    private static final int MAX_TYPE = 63;

    private @Nullable ByteBuffer buffer;
    private int offset;

    /** Makes a view of nothing yet. */
    public PacketHeader() {}

    /**
     * Writes a header at the buffer's position, which advances. If this throws, nothing was written.
     *
     * @param type 0 to 63
     * @param packetId the full ID, of which the low {@code packetIdBytes} bytes are written
     * @param packetIdBytes 1 to 4
     * @throws IllegalArgumentException if the type or the size is outside its range
     * @throws BufferOverflowException if the header does not fit
     */
    public static void write(ByteBuffer out, int type, int connectionId, long packetId, int packetIdBytes) {
        if (type < 0 || type > MAX_TYPE) {
            throw new IllegalArgumentException("type must be 0 to " + MAX_TYPE + ", not " + type);
        }
        if (packetIdBytes < 1 || packetIdBytes > 4) {
            throw new IllegalArgumentException("packetIdBytes must be 1 to 4, not " + packetIdBytes);
        }
        if (out.remaining() < PACKET_ID_OFFSET + packetIdBytes) {
            throw new BufferOverflowException();
        }
        out.put((byte) ((type << 2) | (packetIdBytes - 1)));
        out.putInt(bigEndian(out, connectionId));
        for (int shift = 8 * (packetIdBytes - 1); shift >= 0; shift -= 8) {
            out.put((byte) (packetId >>> shift));
        }
    }

    /**
     * Views the header at the buffer's position, which does not move. The view stays on those bytes when the position
     * moves later.
     *
     * @return false if the buffer ends before the header does
     */
    public boolean wrap(ByteBuffer buffer) {
        offset = buffer.position();
        boolean whole = buffer.hasRemaining() && buffer.remaining() >= PACKET_ID_OFFSET + idBytes(buffer.get(offset));
        this.buffer = whole ? buffer : null;
        return whole;
    }

    /** Returns the packet's type, 0 to 63. */
    public int type() {
        return (viewed().get(offset) & 0xFF) >>> 2;
    }

    /** Returns the ID by which the receiver finds the connection. */
    public int connectionId() {
        ByteBuffer in = viewed();
        return bigEndian(in, in.getInt(offset + CONNECTION_ID_OFFSET));
    }

    /** Returns how many bytes of the packet ID the header holds, 1 to 4. */
    public int packetIdBytes() {
        return idBytes(viewed().get(offset));
    }

    /** Returns those bytes, as a number that is never negative. */
    public long truncatedPacketId() {
        ByteBuffer in = viewed();
        int end = offset + length();
        long id = 0;
        for (int at = offset + PACKET_ID_OFFSET; at < end; at++) {
            id = (id << 8) | (in.get(at) & 0xFF);
        }
        return id;
    }

    /** Returns the full packet ID, given the largest received so far or -1. See {@link WrappingIds#expand}. */
    public long packetId(long largestSeen) {
        return WrappingIds.expand(truncatedPacketId(), 8 * packetIdBytes(), largestSeen);
    }

    /** Returns the header's length in bytes. */
    public int length() {
        return PACKET_ID_OFFSET + packetIdBytes();
    }

    private ByteBuffer viewed() {
        if (buffer == null) {
            throw new IllegalStateException("no header is in view: call wrap, and check that it returned true");
        }
        return buffer;
    }

    private static int idBytes(byte firstByte) {
        return (firstByte & 3) + 1;
    }

    private static int bigEndian(ByteBuffer buffer, int value) {
        return buffer.order() == ByteOrder.BIG_ENDIAN ? value : Integer.reverseBytes(value);
    }
}
