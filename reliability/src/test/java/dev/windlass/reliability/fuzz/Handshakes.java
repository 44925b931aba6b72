package dev.windlass.reliability.fuzz;

import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.rogue.Bytes;
import dev.windlass.reliability.rogue.Packets;
import dev.windlass.reliability.rogue.Rogue;

/** What the targets for the two sides of the handshake share. */
final class Handshakes {
    static final int MOST_STEPS = 24;

    private static final int[] WAITS_MILLIS = {0, 1, 1, 1, 130, 300, 1100, 5100, 11_000};

    private Handshakes() {}

    static int waitMillis(Input in) {
        return WAITS_MILLIS[in.below(WAITS_MILLIS.length)];
    }

    /** Returns lawful parameters, followed by some that override them, are unknown or are malformed. */
    static byte[] parameters(Input in) {
        Bytes all = new Bytes().raw(Packets.parameters(Rogue.CONNECTION_ID));
        for (int left = in.below(4); left > 0; left--) {
            all.raw(
                    switch (in.below(8)) {
                        case 0 -> in.bytes();
                        case 1 -> Packets.parameter(in.number(), in.bytes());
                        case 2 -> Packets.parameter(6, new byte[16]);
                        default -> Packets.parameter(in.below(8), (int) in.number());
                    });
        }
        return all.toArray();
    }

    /** Returns a datagram of any type with any body, most often under a valid checksum. */
    static byte[] anyDatagram(Input in, int connectionId) {
        return switch (in.below(4)) {
            case 0 -> in.bytes();
            case 1 -> Packets.withChecksum(in.bytes());
            case 2 -> Packets.clear(in.below(18), connectionId, in.below(3), in.bytes(), 6 * in.u8());
            default -> Packets.clear(in.below(8), connectionId, in.below(3), in.bytes());
        };
    }

    /** Has the victim send under whatever limits it was told. */
    static void sendAsVictim(Input in, Connection connection) {
        if (connection != null) {
            try {
                connection.send(in.oneOf(Delivery.values()), new byte[in.u8() * 40]);
            } catch (IllegalArgumentException e) {
                if (!e.getMessage().contains("the peer's maxMessageSize")) {
                    throw e;
                }
            }
        }
    }
}
