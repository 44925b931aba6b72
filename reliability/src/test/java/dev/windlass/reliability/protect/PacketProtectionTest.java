package dev.windlass.reliability.protect;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class PacketProtectionTest {
    private static final long EPOCH = 1L << 24;
    private static final byte[] KEY = bytes(1, 32);
    private static final byte[] HEADER = bytes(2, 6);

    private final PacketSealer sealer = new PacketSealer(KEY, 0);
    private final PacketOpener opener = new PacketOpener(KEY, 0);

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Packet(long id, byte[] plain, byte[] datagram) {}

    @Test
    void eachEpochIsPlainGcmUnderTheNoiseRekeyOfTheLast() throws GeneralSecurityException {
        byte[] key = KEY;
        for (long first = 0; first < 3 * EPOCH; first += EPOCH) {
            for (long id : new long[] {first, first + EPOCH - 1}) {
                Packet packet = seal(sealer, id, 40);
                byte[] body = Arrays.copyOfRange(packet.datagram(), HEADER.length, packet.datagram().length);
                assertArrayEquals(gcm(key, id, HEADER, packet.plain()), body);
            }
            key = Arrays.copyOf(gcm(key, -1, new byte[0], new byte[32]), 32);
        }
    }

    @Test
    void theGivenKeyBelongsToTheEpochOfTheFirstId() throws GeneralSecurityException {
        long id = (1L << 40) + 5;
        Packet packet = seal(new PacketSealer(KEY, id), id, 9);
        byte[] body = Arrays.copyOfRange(packet.datagram(), HEADER.length, packet.datagram().length);
        assertArrayEquals(gcm(KEY, id, HEADER, packet.plain()), body);
        assertOpens(new PacketOpener(KEY, id), packet);
    }

    @Test
    void packetsOfAnySizeOpenInAnyOrderAcrossKeySteps() {
        Random random = new Random(3);
        for (int step = 1; step <= 4; step++) {
            List<Packet> packets = new ArrayList<>();
            for (int i = -50; i < 50; i++) {
                packets.add(seal(sealer, step * EPOCH + i, i % 10 == 0 ? 0 : random.nextInt(1200)));
            }
            Collections.shuffle(packets, random);
            packets.forEach(packet -> assertOpens(opener, packet));
        }
    }

    @Test
    void onlyNeighbouringEpochsOpen() {
        Packet zero = seal(sealer, 0, 8);
        Packet one = seal(sealer, EPOCH, 8);
        Packet two = seal(sealer, 2 * EPOCH, 8);
        assertEquals(-1, open(two.id(), two.datagram()));
        assertOpens(opener, one);
        assertOpens(opener, zero);
        assertOpens(opener, two);
        assertEquals(-1, open(zero.id(), zero.datagram()));
        assertOpens(opener, one);
    }

    @Test
    void forgedPacketsDoNotStepTheKey() {
        Packet real = seal(sealer, 0, 8);
        for (long id : new long[] {1, EPOCH, EPOCH, 2 * EPOCH, 3 * EPOCH, -1, Long.MAX_VALUE}) {
            assertEquals(-1, open(id, real.datagram()));
        }
        assertOpens(opener, real);
        assertOpens(opener, seal(sealer, EPOCH, 8));
    }

    @Test
    void alteredCutAndOversizedPacketsAreRefused() {
        Packet packet = seal(sealer, 7, 20);
        int length = packet.datagram().length;
        for (int bit = 0; bit < length * 8; bit++) {
            byte[] altered = packet.datagram().clone();
            altered[bit / 8] ^= (byte) (1 << (bit % 8));
            assertEquals(-1, open(7, altered));
        }
        for (int cut = 0; cut < length; cut++) {
            assertEquals(-1, opener.open(7, packet.datagram(), HEADER.length, cut, new byte[20]));
        }
        assertEquals(-1, opener.open(7, packet.datagram(), HEADER.length, length, new byte[19]));
        assertOpens(opener, packet);
    }

    @Test
    void aNonceIsNeverUsedTwice() {
        seal(sealer, 4, 1);
        seal(sealer, 5, 1);
        assertThrows(IllegalArgumentException.class, () -> seal(sealer, 5, 1));
        assertThrows(IllegalArgumentException.class, () -> seal(sealer, 4, 1));
    }

    private int open(long id, byte[] datagram) {
        return opener.open(id, datagram, HEADER.length, datagram.length, new byte[datagram.length]);
    }

    private static void assertOpens(PacketOpener opener, Packet packet) {
        byte[] plain = new byte[packet.plain().length];
        int length = packet.datagram().length;
        byte[] buffer = Arrays.copyOf(packet.datagram(), length + 9);
        assertEquals(plain.length, opener.open(packet.id(), buffer, HEADER.length, length, plain));
        assertArrayEquals(packet.plain(), plain);
    }

    private static Packet seal(PacketSealer sealer, long id, int size) {
        byte[] plain = bytes(id, size);
        byte[] datagram = Arrays.copyOf(HEADER, HEADER.length + size + PacketSealer.TAG_BYTES);
        assertEquals(datagram.length, sealer.seal(id, Arrays.copyOf(plain, size + 9), size, datagram, HEADER.length));
        return new Packet(id, plain, datagram);
    }

    private static byte[] gcm(byte[] key, long counter, byte[] ad, byte[] plain) throws GeneralSecurityException {
        byte[] nonce = ByteBuffer.allocate(12).putInt(0).putLong(counter).array();
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, nonce));
        cipher.updateAAD(ad);
        return cipher.doFinal(plain);
    }

    private static byte[] bytes(long seed, int size) {
        byte[] bytes = new byte[size];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }
}
