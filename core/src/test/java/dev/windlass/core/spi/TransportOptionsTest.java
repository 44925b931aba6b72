package dev.windlass.core.spi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.junit.jupiter.api.Test;

class TransportOptionsTest {
    private static final SocketAddress ADDRESS = InetSocketAddress.createUnresolved("localhost", 0);

    @Test
    void onlyListeningOptionsAdmitStrangers() {
        assertTrue(TransportOptions.listen(ADDRESS).isListening());
        assertFalse(TransportOptions.dial(ADDRESS).isListening());
    }

    @Test
    void anotherDatagramSizeMakesACopyThatKeepsTheRest() {
        TransportOptions original = TransportOptions.listen(ADDRESS);
        TransportOptions copy = original.withMaxDatagramSize(9000);
        assertEquals(1200, original.maxDatagramSize());
        assertEquals(9000, copy.maxDatagramSize());
        assertEquals(ADDRESS, copy.bindAddress());
        assertTrue(copy.isListening());
        assertEquals(1, copy.withMaxDatagramSize(1).maxDatagramSize());
    }

    @Test
    void badArgumentsAreNamed() {
        Exception noAddress = assertThrows(NullPointerException.class, () -> TransportOptions.dial(null));
        assertEquals("bindAddress", noAddress.getMessage());
        Exception noRoom = assertThrows(
                IllegalArgumentException.class,
                () -> TransportOptions.dial(ADDRESS).withMaxDatagramSize(0));
        assertEquals("maxDatagramSize must be positive, not 0", noRoom.getMessage());
    }
}
