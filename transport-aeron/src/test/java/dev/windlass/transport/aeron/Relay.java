package dev.windlass.transport.aeron;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.agrona.CloseHelper;

/** Stands between one client and a server's two ports as a NAT does, and loses or delays packets below Aeron. */
final class Relay implements AutoCloseable {
    private final List<Lane> lanes = new ArrayList<>();
    private final Queue<Packet> inFlight = new ArrayDeque<>();
    private final Thread thread = new Thread(this::run, "relay");
    private final InetSocketAddress address;
    private final long delayNanos;
    private volatile Predicate<ByteBuffer> lose = packet -> false;
    private volatile boolean closed;

    private static final class Lane {
        DatagramChannel socket;
        InetSocketAddress server;
        SocketAddress client;
    }

    private record Packet(long dueNanos, DatagramChannel socket, ByteBuffer bytes, SocketAddress to) {}

    Relay(SocketAddress server, Duration delay) throws IOException {
        delayNanos = delay.toNanos();
        try (Ports free = Ports.pair(Rig.ANY_PORT)) {
            address = free.address();
        }
        for (int i = 0; i < 2; i++) {
            Lane lane = new Lane();
            lane.socket = DatagramChannel.open(StandardProtocolFamily.INET).bind(plus(address, i));
            lane.socket.setOption(StandardSocketOptions.SO_RCVBUF, 4 << 20).configureBlocking(false);
            lane.server = plus((InetSocketAddress) server, i);
            lanes.add(lane);
        }
        thread.start();
    }

    SocketAddress address() {
        return address;
    }

    void lose(Predicate<ByteBuffer> which) {
        lose = which;
    }

    private static InetSocketAddress plus(InetSocketAddress address, int ports) {
        return new InetSocketAddress(address.getAddress(), address.getPort() + ports);
    }

    private void run() {
        ByteBuffer buffer = ByteBuffer.allocate(2048);
        try {
            while (!closed) {
                for (Lane lane : lanes) {
                    take(lane, buffer);
                }
                while (!inFlight.isEmpty()
                        && System.nanoTime() - inFlight.peek().dueNanos() >= 0) {
                    Packet packet = inFlight.remove();
                    packet.socket().send(packet.bytes(), packet.to());
                }
                LockSupport.parkNanos(200_000);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void take(Lane lane, ByteBuffer buffer) throws IOException {
        for (SocketAddress from; (from = lane.socket.receive(buffer.clear())) != null; ) {
            boolean back = from.equals(lane.server);
            lane.client = back ? lane.client : from;
            ByteBuffer bytes =
                    ByteBuffer.allocate(buffer.position()).put(buffer.flip()).flip();
            if (lane.client != null && !lose.test(bytes)) {
                inFlight.add(new Packet(
                        System.nanoTime() + delayNanos, lane.socket, bytes, back ? lane.client : lane.server));
            }
        }
    }

    @Override
    public void close() throws Exception {
        closed = true;
        thread.join();
        lanes.forEach(lane -> CloseHelper.close(lane.socket));
    }
}
