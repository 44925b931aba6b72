package dev.windlass.benchmarks.library;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import kcp.Kcp;

/** KCP's state machine in its fastest mode, polled directly, with a connected socket for each connection. */
final class KcpSide implements Side {
    private static final int WINDOW = 1024;
    private static final int READS_PER_POLL = 64;

    private final SideOptions options;
    private final Inbox inbox;
    private final List<Conversation> conversations = new ArrayList<>();
    private final ByteBuffer datagram;

    KcpSide(SideOptions options, Inbox inbox) throws IOException {
        this.options = options;
        this.inbox = inbox;
        datagram = ByteBuffer.allocateDirect(options.datagramBytes());
        for (int i = 0; i < options.connections(); i++) {
            conversations.add(new Conversation(i));
        }
    }

    @Override
    public SocketAddress address(int connection) throws IOException {
        return conversations.get(connection).channel.getLocalAddress();
    }

    @Override
    public void link(int connection, SocketAddress peer) throws IOException {
        if (!options.server()) {
            // KCP has no handshake: one byte, too short to be a segment, shows the server where the client is.
            conversations.get(connection).channel.connect(peer).write(ByteBuffer.allocate(1));
        }
    }

    @Override
    public boolean isReady() {
        return conversations.stream().allMatch(conversation -> conversation.channel.isConnected());
    }

    @Override
    public boolean trySend(int connection, byte[] message) {
        Conversation conversation = conversations.get(connection);
        if (conversation.kcp.waitSnd() >= 2 * WINDOW) {
            return false;
        }
        ByteBuf copy = ByteBufAllocator.DEFAULT.directBuffer(message.length).writeBytes(message);
        conversation.kcp.send(copy);
        copy.release();
        conversation.hasNews = true;
        return true;
    }

    @Override
    public void poll() throws IOException {
        long nowMillis = System.currentTimeMillis();
        for (int i = 0; i < conversations.size(); i++) {
            conversations.get(i).poll(nowMillis);
        }
    }

    private final class Conversation {
        final int index;
        final DatagramChannel channel = Loopback.open();
        final Kcp kcp;
        boolean hasNews;
        long nextFlushMillis;

        Conversation(int index) throws IOException {
            this.index = index;
            kcp = new Kcp(index, (data, source) -> write(data));
            kcp.nodelay(true, 10, 2, true);
            kcp.setSndWnd(WINDOW);
            kcp.setRcvWnd(WINDOW);
            kcp.setMtu(options.datagramBytes());
        }

        void poll(long nowMillis) throws IOException {
            if (!channel.isConnected()) {
                SocketAddress client = channel.receive(datagram.clear());
                if (client != null) {
                    channel.connect(client);
                }
                return;
            }
            flushIfDue(nowMillis);
            for (int i = 0; i < READS_PER_POLL && channel.read(datagram.clear()) > 0; i++) {
                ByteBuf copy = ByteBufAllocator.DEFAULT.directBuffer(datagram.position());
                kcp.input(copy.writeBytes(datagram.flip()), true, nowMillis);
                copy.release();
                deliver();
                // On loopback the window turns over faster than the 10 ms timer, so acks cannot wait for it.
                hasNews |= !options.distant();
            }
            flushIfDue(nowMillis);
        }

        private void deliver() {
            while (kcp.canRecv()) {
                ByteBuf message = kcp.mergeRecv();
                int at = message.readerIndex();
                inbox.onMessage(
                        index,
                        message.readableBytes(),
                        message.getLong(at),
                        message.getLong(at + Messages.STAMP_OFFSET));
                message.release();
            }
        }

        private void flushIfDue(long nowMillis) {
            if (hasNews || nowMillis >= nextFlushMillis) {
                hasNews = false;
                nextFlushMillis = nowMillis + kcp.flush(false, nowMillis);
            }
        }

        private void write(ByteBuf data) {
            try {
                channel.write(data.internalNioBuffer(data.readerIndex(), data.readableBytes()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                data.release();
            }
        }
    }
}
