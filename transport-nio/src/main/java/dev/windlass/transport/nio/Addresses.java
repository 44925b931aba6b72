package dev.windlass.transport.nio;

import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;

/** One form for each IP address, so that a peer equals the sender of its datagrams. */
final class Addresses {
    private Addresses() {}

    /** Returns an IPv4-mapped address in its IPv4 form, and any other as it is. */
    static InetAddress unmapped(InetAddress host) {
        if (host instanceof Inet6Address && of(host.getAddress()) instanceof Inet4Address plain) {
            return plain;
        }
        return host;
    }

    /** Returns the address that answers come from: unmapped, and loopback for a wildcard, which means this machine. */
    static InetSocketAddress asPeer(InetSocketAddress address) {
        InetAddress host = unmapped(address.getAddress());
        if (host.isAnyLocalAddress()) {
            byte[] loopback = host instanceof Inet4Address ? new byte[] {127, 0, 0, 0} : new byte[16];
            loopback[loopback.length - 1] = 1;
            host = of(loopback);
        }
        return new InetSocketAddress(host, address.getPort());
    }

    static String describe(InetSocketAddress address) {
        String host = address.getHostString();
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    static String notInet(SocketAddress address) {
        return address + " (a " + address.getClass().getName()
                + "): the nio transport needs an InetSocketAddress; pass one, or choose another transport";
    }

    private static InetAddress of(byte[] bytes) {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException e) {
            throw new AssertionError("an IP address has 4 or 16 bytes", e);
        }
    }
}
