package dev.windlass.testkit;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import dev.windlass.core.spi.VirtualTransport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Numbered datagrams, and a record of their arrival. */
final class Probe {
    static final long MS = 1_000_000;

    record Arrival(int id, long nanos, SocketAddress from, ByteBuffer bytes) {}

    private Probe() {}

    static Duration ms(long millis) {
        return Duration.ofMillis(millis);
    }

    static VirtualTransport open(SimHost host, int port) throws IOException {
        return host.open(TransportOptions.listen(new InetSocketAddress(port)));
    }

    static SendResult send(Transport from, SocketAddress to, int id, int size) {
        try {
            return from.send(ByteBuffer.allocate(size).putInt(0, id), to);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Arrival> drain(Transport transport) {
        List<Arrival> arrivals = new ArrayList<>();
        try {
            while (true) {
                ByteBuffer into = ByteBuffer.allocate(128);
                SocketAddress from = transport.receive(into);
                if (from == null) {
                    return arrivals;
                }
                arrivals.add(new Arrival(into.getInt(0), transport.nanoTime(), from, into.flip()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Arrival> record(VirtualTransport transport) {
        List<Arrival> arrivals = new ArrayList<>();
        transport.drive(() -> {
            arrivals.addAll(drain(transport));
            return Long.MAX_VALUE;
        });
        return arrivals;
    }

    static List<Integer> ids(List<Arrival> arrivals) {
        return arrivals.stream().map(Arrival::id).toList();
    }

    static List<Long> times(List<Arrival> arrivals) {
        return arrivals.stream().map(Arrival::nanos).toList();
    }
}
