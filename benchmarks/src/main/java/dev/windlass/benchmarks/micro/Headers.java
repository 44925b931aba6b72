package dev.windlass.benchmarks.micro;

import dev.windlass.core.PacketHeader;
import dev.windlass.core.WrappingIds;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A packet header with a two-byte ID. */
@State(Scope.Thread)
public class Headers {
    private final ByteBuffer out = ByteBuffer.allocate(PacketHeader.MAX_LENGTH);
    private final ByteBuffer in = ByteBuffer.allocate(PacketHeader.MAX_LENGTH);
    private final PacketHeader header = new PacketHeader();
    private long packetId = 1_000_000;
    private long inFlight = 500;

    public Headers() {
        PacketHeader.write(in, 1, 0x1234_5678, packetId + 1, 2);
        in.flip();
    }

    @Benchmark
    public ByteBuffer write() {
        packetId++;
        PacketHeader.write(
                out.clear(), 1, 0x1234_5678, packetId, WrappingIds.bytesNeeded(packetId, packetId - inFlight));
        return out;
    }

    @Benchmark
    public long read() {
        return header.wrap(in) ? header.type() + header.connectionId() + header.packetId(packetId) : -1;
    }
}
