package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.library.Inbox;
import dev.windlass.benchmarks.library.Loopback;
import dev.windlass.benchmarks.library.Messages;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.concurrent.atomic.AtomicLong;

/** The cheapest echo server there is: a blocking receive, then a send. */
final class RawCrowd implements Crowd {
    private static final int CLIENT_OFFSET = 16;

    private final Inbox inbox;
    private final DatagramChannel[] sockets = new DatagramChannel[SOCKETS];
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(2048);
    private final AtomicLong echoes = new AtomicLong();
    private final Thread serverThread;
    private int size;

    RawCrowd(Inbox inbox) throws IOException {
        this.inbox = inbox;
        DatagramChannel server = Loopback.open();
        server.configureBlocking(true);
        for (int i = 0; i < SOCKETS; i++) {
            sockets[i] = Loopback.open().connect(server.getLocalAddress());
        }
        serverThread = Daemon.start("server", () -> serve(server, echoes));
    }

    private static void serve(DatagramChannel server, AtomicLong echoes) throws IOException {
        ByteBuffer datagram = ByteBuffer.allocateDirect(2048);
        for (long count = 1; server.isOpen(); count++) {
            SocketAddress client = server.receive(datagram.clear());
            server.send(datagram.flip(), client);
            echoes.lazySet(count);
        }
    }

    @Override
    public void growTo(int clients) {
        size = clients;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void send(int client, byte[] message) throws IOException {
        sockets[client % SOCKETS].write(
                buffer.clear().put(message).putInt(CLIENT_OFFSET, client).flip());
    }

    @Override
    public void poll() throws IOException {
        for (DatagramChannel socket : sockets) {
            while (socket.read(buffer.clear()) > 0) {
                inbox.onMessage(
                        buffer.getInt(CLIENT_OFFSET),
                        buffer.position(),
                        buffer.getLong(0),
                        buffer.getLong(Messages.STAMP_OFFSET));
            }
        }
    }

    @Override
    public Thread serverThread() {
        return serverThread;
    }

    @Override
    public long serverDatagrams() {
        return 2 * echoes.get();
    }

    @Override
    public long dropped() {
        return 0;
    }
}
