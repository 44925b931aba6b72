package dev.windlass.transport.nio;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One unconnected UDP socket. It is non-blocking, which is also why an interrupt does not close it. */
final class NioTransport implements Transport {
    private static final int MAX_UDP_BYTES = 65_535;

    private final DatagramChannel channel;
    private final InetSocketAddress localAddress;
    private final boolean reachesIpv4;
    private final boolean reachesIpv6;
    private final Waiter waiter;

    // The system needs native memory. Bringing our own saves the JDK's search of its per-thread cache.
    private ByteBuffer staging = ByteBuffer.allocateDirect(2048);

    NioTransport(DatagramChannel channel, InetAddress host) throws IOException {
        InetSocketAddress bound = (InetSocketAddress) channel.getLocalAddress();
        this.channel = channel;
        // A dual-stack socket calls itself [::] even if it was asked for 0.0.0.0.
        this.localAddress = new InetSocketAddress(host, bound.getPort());
        this.reachesIpv4 = host instanceof Inet4Address || host.isAnyLocalAddress();
        this.reachesIpv6 = bound.getAddress() instanceof Inet6Address;
        this.waiter = new Waiter(channel);
    }

    @Override
    public SocketAddress localAddress() {
        return localAddress;
    }

    @Override
    public SendResult send(ByteBuffer datagram, SocketAddress peer) throws IOException {
        if (!channel.isOpen()) {
            throw new ClosedChannelException();
        }
        int size = datagram.remaining();
        if (size > MAX_UDP_BYTES || !(peer instanceof InetSocketAddress to) || to.isUnresolved() || to.getPort() == 0) {
            return SendResult.FAILED;
        }
        if (!reaches(to)) {
            // It may be an IPv4 address in mapped form.
            to = Addresses.asPeer(to);
            if (!reaches(to)) {
                return SendResult.FAILED;
            }
        }
        ByteBuffer out =
                datagram.isDirect() ? datagram : staging(size).put(datagram).flip();
        try {
            return channel.send(out, to) == size ? SendResult.SENT : SendResult.BLOCKED;
        } catch (ClosedChannelException e) {
            throw e;
        } catch (IOException e) {
            // No route, a firewall, too large for the path, an interface going down: the socket outlives them all.
            return SendResult.FAILED;
        }
    }

    @Override
    public @Nullable SocketAddress receive(ByteBuffer into) throws IOException {
        ByteBuffer in = staging(Math.min(into.remaining(), MAX_UDP_BYTES));
        SocketAddress sender;
        try {
            sender = channel.receive(in);
        } catch (SocketException e) {
            // Some systems report here an ICMP error about an earlier send. Reading it clears it, and a datagram
            // behind it ends the next wait at once.
            return null;
        }
        if (sender != null) {
            into.put(in.flip());
        }
        return sender;
    }

    @Override
    public void await(long maxWaitNanos) throws IOException {
        waiter.await(maxWaitNanos);
    }

    @Override
    public void wakeUp() {
        waiter.wakeUp();
    }

    @Override
    public CompletionStage<List<SocketAddress>> resolve(SocketAddress address) {
        if (!(address instanceof InetSocketAddress)) {
            return CompletableFuture.failedFuture(new IOException("cannot reach " + Addresses.notInet(address)));
        }
        return Transport.super.resolve(address).thenApply(this::preferReachable);
    }

    @Override
    public void close() {
        // The selector goes first: the port stays taken while the channel is registered with one.
        try (channel) {
            waiter.close();
        } catch (IOException ignored) {
            // The descriptors are gone even so, and a UDP socket holds nothing that could be lost.
        }
    }

    List<SocketAddress> preferReachable(List<SocketAddress> found) {
        List<InetSocketAddress> peers = found.stream()
                .map(address -> Addresses.asPeer((InetSocketAddress) address))
                .distinct()
                .toList();
        List<InetSocketAddress> reachable = peers.stream().filter(this::reaches).toList();
        return List.copyOf(reachable.isEmpty() ? peers : reachable);
    }

    private boolean reaches(InetSocketAddress peer) {
        return peer.getAddress() instanceof Inet4Address ? reachesIpv4 : reachesIpv6;
    }

    private ByteBuffer staging(int sizeBytes) {
        if (sizeBytes > staging.capacity()) {
            staging = ByteBuffer.allocateDirect(Integer.highestOneBit(sizeBytes - 1) * 2);
        }
        return staging.clear().limit(sizeBytes);
    }
}
