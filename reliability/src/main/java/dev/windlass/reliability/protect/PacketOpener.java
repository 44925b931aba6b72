package dev.windlass.reliability.protect;

import org.jspecify.annotations.Nullable;

/** Authenticates and decrypts what a {@link PacketSealer} sealed. Replays are for the caller's window to catch. */
public final class PacketOpener {
    private @Nullable Aead previous;
    private Aead current;
    // Derived at first need and kept, so that forged packets cost one derivation an epoch.
    private @Nullable Aead next;
    private long epoch;

    /** Starts with the key of the epoch that holds {@code firstPacketId}. */
    public PacketOpener(byte[] key, long firstPacketId) {
        if (firstPacketId < 0) {
            throw new IllegalArgumentException("A packet ID cannot be negative: " + firstPacketId);
        }
        this.current = new Aead(key);
        this.epoch = PacketSealer.epochOf(firstPacketId);
    }

    /**
     * Decrypts {@code datagram[headerLength..datagramLength)} to the start of {@code plain} and returns its length.
     * Returns -1, with {@code plain} undefined, if the packet is not authentic, does not fit, or is more than one
     * epoch away from the newest authentic one.
     */
    public int open(long packetId, byte[] datagram, int headerLength, int datagramLength, byte[] plain) {
        if (packetId < 0 || headerLength < 0 || headerLength > datagramLength || datagramLength > datagram.length) {
            return -1;
        }
        long step = PacketSealer.epochOf(packetId) - epoch;
        Aead key = keyAt(step);
        if (key == null) {
            return -1;
        }
        int length = key.decrypt(
                packetId, datagram, headerLength, datagram, headerLength, datagramLength - headerLength, plain);
        if (length >= 0 && step == 1) {
            previous = current;
            current = key;
            next = null;
            epoch++;
        }
        return length;
    }

    private @Nullable Aead keyAt(long step) {
        if (step == 0) {
            return current;
        }
        if (step == 1) {
            if (next == null) {
                next = current.rekey();
            }
            return next;
        }
        return step == -1 ? previous : null;
    }
}
