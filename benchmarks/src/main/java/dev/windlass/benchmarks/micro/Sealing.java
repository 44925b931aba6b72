package dev.windlass.benchmarks.micro;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.protect.PacketOpener;
import dev.windlass.reliability.protect.PacketSealer;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** AES-GCM over a game's packet and over a full one. */
@State(Scope.Thread)
public class Sealing {
    private static final int HEADER_BYTES = PacketHeader.MIN_LENGTH;

    private final PacketSealer sealer = new PacketSealer(new byte[32], 0);
    private final PacketOpener opener = new PacketOpener(new byte[32], 0);
    private final byte[] plain = new byte[1170];
    private final byte[] datagram = new byte[1200];
    private final byte[] sealed = Arrays.copyOf(datagram, sealer.seal(0, plain, plain.length, datagram, HEADER_BYTES));
    private long packetId;

    @Benchmark
    public int sealSmall() {
        return sealer.seal(++packetId, plain, 100, datagram, HEADER_BYTES);
    }

    @Benchmark
    public int sealFull() {
        return sealer.seal(++packetId, plain, plain.length, datagram, HEADER_BYTES);
    }

    @Benchmark
    public int openFull() {
        int length = opener.open(0, sealed, HEADER_BYTES, sealed.length, datagram);
        if (length != plain.length) {
            throw new IllegalStateException("the packet did not open");
        }
        return length;
    }
}
