package dev.windlass.reliability.fuzz;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.rogue.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A header that can be read is written back the same, and its packet ID is the closest that ends in those bytes. */
public final class HeaderTarget {
    private HeaderTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        Input in = new Input(bytes);
        long largestSeen = (in.number() & Long.MAX_VALUE) - 1;
        ByteOrder order = in.flag() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        ByteBuffer datagram = ByteBuffer.wrap(in.bytes()).order(order);
        int start = Math.min(in.below(4), datagram.limit());
        PacketHeader header = new PacketHeader();
        boolean whole = datagram.limit() > start && datagram.limit() - start >= 6 + (datagram.get(start) & 3);
        Arena.check(header.wrap(datagram.position(start)) == whole, "wrap misjudged the length");
        if (!whole) {
            return;
        }
        long id = header.packetId(largestSeen);
        long range = 1L << (8 * header.packetIdBytes());
        boolean atAnEnd = id < range || id > Long.MAX_VALUE - range;
        Arena.check(id >= 0 && Math.abs(id - largestSeen - 1) <= (atAnEnd ? range : range / 2), "a far packet ID");
        ByteBuffer again = ByteBuffer.allocate(header.length()).order(order);
        PacketHeader.write(again, header.type(), header.connectionId(), id, header.packetIdBytes());
        Arena.check(again.flip().equals(datagram.slice(start, header.length())), "the header changed");
    }
}
