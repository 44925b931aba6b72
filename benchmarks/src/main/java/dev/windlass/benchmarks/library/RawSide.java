package dev.windlass.benchmarks.library;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;

/**
 * The limit: length-prefixed messages packed into datagrams on one unconnected socket. Nothing is resent, so a credit
 * scheme keeps the receiver's socket buffer from overflowing.
 */
final class RawSide implements Side {
    private static final short CREDIT = 0;
    private static final int READS_PER_POLL = 64;

    private final DatagramChannel channel;
    private final Inbox inbox;
    private final ByteBuffer out;
    private final ByteBuffer in;
    private final ByteBuffer credit = ByteBuffer.allocateDirect(Short.BYTES + Long.BYTES);
    private final int windowDatagrams;
    private SocketAddress peer = Loopback.ANY_PORT;
    private long sent;
    private long confirmed;
    private long received;

    RawSide(SideOptions options, Inbox inbox) throws IOException {
        this.inbox = inbox;
        channel = Loopback.open();
        out = ByteBuffer.allocateDirect(options.datagramBytes());
        in = ByteBuffer.allocateDirect(options.datagramBytes());
        // The kernel charges a queued datagram about twice its size.
        windowDatagrams = Math.max(4, channel.getOption(StandardSocketOptions.SO_RCVBUF) / (4 * in.capacity()));
    }

    @Override
    public SocketAddress address(int connection) throws IOException {
        return channel.getLocalAddress();
    }

    @Override
    public void link(int connection, SocketAddress peer) {
        this.peer = peer;
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public boolean trySend(int connection, byte[] message) {
        if (out.remaining() < Short.BYTES + message.length && !flush()) {
            return false;
        }
        out.putShort((short) message.length).put(message);
        return true;
    }

    @Override
    public void poll() throws IOException {
        flush();
        for (int i = 0; i < READS_PER_POLL && channel.receive(in.clear()) != null; i++) {
            if (in.getShort(0) == CREDIT) {
                confirmed = in.getLong(Short.BYTES);
            } else {
                unpack();
                flush();
            }
        }
    }

    private void unpack() throws IOException {
        for (int at = 0; at < in.position(); ) {
            int size = in.getChar(at);
            at += Short.BYTES;
            inbox.onMessage(0, size, in.getLong(at), in.getLong(at + Messages.STAMP_OFFSET));
            at += size;
        }
        if (++received % (windowDatagrams / 4) == 0) {
            send(credit.clear().putShort(CREDIT).putLong(received));
        }
    }

    private boolean flush() {
        if (out.position() == 0 || sent - confirmed >= windowDatagrams) {
            return false;
        }
        try {
            send(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.clear();
        sent++;
        return true;
    }

    private void send(ByteBuffer datagram) throws IOException {
        datagram.flip();
        while (channel.send(datagram, peer) == 0) {
            Thread.onSpinWait();
        }
    }
}
