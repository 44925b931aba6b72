package dev.windlass.testkit;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Hands datagrams that have passed their link to a real transport. As their pool it knows how many are held for each
 * peer, and so when a peer can be released. Each peer has its own queue: a blocked one holds up no other.
 */
final class Outbox extends DatagramPool {
    private static final int MAX_BLOCKED_PER_PEER = 64;
    private static final long GIVE_UP_NANOS = 10_000_000_000L;

    private final Transport transport;
    private final ByteBuffer scratch = ByteBuffer.allocate(Datagram.MAX_SIZE);
    /** Only peers for which something is held. */
    private final Map<SocketAddress, Peer> peers = new HashMap<>();
    /** Only peers with a datagram due. */
    private final ArrayDeque<Peer> turns = new ArrayDeque<>();

    private static final class Peer {
        final ArrayDeque<Datagram> due = new ArrayDeque<>(2);
        int held;
        boolean released;
        long progressNanos;
    }

    Outbox(Transport transport) {
        this.transport = transport;
    }

    @Override
    Datagram take(int length, SocketAddress from, SocketAddress to) {
        peers.computeIfAbsent(to, address -> new Peer()).held++;
        return super.take(length, from, to);
    }

    @Override
    void free(Datagram datagram) {
        Peer peer = peerOf(datagram);
        if (--peer.held == 0) {
            peers.remove(datagram.to);
            if (peer.released) {
                transport.release(datagram.to);
            }
        }
        super.free(datagram);
    }

    /** Returns whether there is room for this peer. A peer that is sent to again is no longer to be released. */
    boolean admit(SocketAddress address) {
        Peer peer = peers.get(address);
        if (peer == null) {
            return true;
        }
        peer.released = false;
        return peer.due.size() < MAX_BLOCKED_PER_PEER;
    }

    void release(SocketAddress address) {
        Peer peer = peers.get(address);
        if (peer == null) {
            transport.release(address);
        } else {
            peer.released = true;
        }
    }

    void onDue(Datagram datagram) {
        Peer peer = peerOf(datagram);
        if (peer.due.isEmpty()) {
            peer.progressNanos = transport.nanoTime();
            turns.add(peer);
        }
        peer.due.add(datagram);
    }

    boolean isBlocked() {
        return !turns.isEmpty();
    }

    void flush() throws IOException {
        for (int left = turns.size(); left > 0; left--) {
            Peer peer = turns.element();
            flush(peer);
            turns.remove();
            if (!peer.due.isEmpty()) {
                turns.add(peer);
            }
        }
    }

    private void flush(Peer peer) throws IOException {
        for (Datagram next = peer.due.peek(); next != null; next = peer.due.peek()) {
            next.copyTo(scratch.clear());
            if (transport.send(scratch.flip(), next.to) != SendResult.BLOCKED) {
                peer.progressNanos = transport.nanoTime();
            } else if (transport.nanoTime() - peer.progressNanos < GIVE_UP_NANOS) {
                return;
            }
            free(peer.due.remove());
        }
    }

    private Peer peerOf(Datagram datagram) {
        return Objects.requireNonNull(peers.get(datagram.to));
    }
}
