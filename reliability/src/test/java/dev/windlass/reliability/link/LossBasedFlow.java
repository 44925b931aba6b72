package dev.windlass.reliability.link;

import dev.windlass.core.spi.TransportOptions;
import dev.windlass.core.spi.VirtualTransport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.function.LongSupplier;

/**
 * A flow that steers by loss alone, as TCP does, over bare simulated sockets: Reno's additive increase and halving, or
 * CUBIC's curve (RFC 9438). Each packet is acknowledged by number, and none is resent.
 */
final class LossBasedFlow implements LongSupplier {
    private static final int PACKET_BYTES = 1200;

    private final VirtualTransport sender;
    private final VirtualTransport receiver;
    private final ByteBuffer buffer = ByteBuffer.allocate(PACKET_BYTES);
    private final boolean cubic;
    private double window = 10;
    private double windowAtLoss = Double.POSITIVE_INFINITY;
    private long lossNanos;
    private long ackedNanos;
    private long next;
    private long expected;
    private long recoveredAt;
    private long receivedBytes;

    LossBasedFlow(Bottleneck link, boolean cubic) throws IOException {
        this.cubic = cubic;
        sender = link.serverHost.open(TransportOptions.dial(new InetSocketAddress(0)));
        receiver = link.clientHost.open(TransportOptions.listen(new InetSocketAddress(0)));
        sender.drive(this::send);
        receiver.drive(this::acknowledge);
    }

    @Override
    public long getAsLong() {
        return receivedBytes;
    }

    private long acknowledge() {
        try {
            for (SocketAddress from = receiver.receive(buffer.clear());
                    from != null;
                    from = receiver.receive(buffer.clear())) {
                receivedBytes += PACKET_BYTES;
                receiver.send(buffer.position(0).limit(Long.BYTES), from);
            }
            return Long.MAX_VALUE;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long send() {
        try {
            while (sender.receive(buffer.clear()) != null) {
                onAck(buffer.getLong(0));
            }
            if (sender.nanoTime() - ackedNanos >= 500 * Bench.MS) {
                ackedNanos = sender.nanoTime();
                expected = next;
            }
            while (next - expected < (long) window) {
                sender.send(buffer.clear().putLong(0, next++), receiver.localAddress());
            }
            return 500 * Bench.MS;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void onAck(long number) {
        ackedNanos = sender.nanoTime();
        if (number > expected && expected >= recoveredAt) {
            windowAtLoss = window;
            window = Math.max(2, window * (cubic ? 0.7 : 0.5));
            lossNanos = ackedNanos;
            recoveredAt = next;
        } else if (Double.isInfinite(windowAtLoss)) {
            window++;
        } else if (cubic) {
            double seconds = (ackedNanos - lossNanos) / 1e9 - Math.cbrt(windowAtLoss * 0.3 / 0.4);
            double target = 0.4 * seconds * seconds * seconds + windowAtLoss;
            window += Math.max(0.53, Math.min(target - window, window / 2)) / window;
        } else {
            window += 1 / window;
        }
        expected = Math.max(expected, number + 1);
    }
}
