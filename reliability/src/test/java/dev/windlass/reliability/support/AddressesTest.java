package dev.windlass.reliability.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class AddressesTest {
    @Test
    void namesStayUnresolved() {
        assertEquals(InetSocketAddress.createUnresolved("localhost", 7777), Addresses.parse(" localhost:7777\r\n"));
        assertEquals("player-1.test:1", Addresses.describe(Addresses.parse("player-1.test:1")));
    }

    @Test
    void literalsAreResolvedAndPrintAsWritten() {
        for (String text : List.of(
                "127.0.0.1:65535",
                "[::1]:7",
                "[::]:7",
                "[2001:db8::]:7",
                "[fe80::1%3]:7",
                "[2001:db8::1:0:0:1]:7",
                "[2001:0:0:1::1]:7",
                "[2001:db8:0:1:1:1:1:1]:7")) {
            InetSocketAddress address = Addresses.parse(text);
            assertFalse(address.isUnresolved(), text);
            assertEquals(text, Addresses.describe(address));
        }
        assertEquals(Addresses.parse("127.0.0.1:7"), Addresses.parse("[::ffff:127.0.0.1]:7"));
    }

    @Test
    void otherKindsOfAddressDescribeThemselves() {
        assertEquals("game", Addresses.describe(UnixDomainSocketAddress.of("game")));
    }

    @Test
    void errorsNameTheTextAndTheCause() {
        assertRefused("empty", "", ":7", "[]:7");
        assertRefused("no port", "host", "host:", "[::1]", "[::1]7", "[::1]:");
        assertRefused("port 0", "host:0");
        assertRefused("out of range", "host:65536", "host:-1", "host:99999999999999999999");
        assertRefused("not a number", "host:http", "host:7/", "host:+7");
        assertRefused("needs brackets", "::1", "2001:db8::1:7777");
        assertRefused("URL scheme", "udp://host:7");
        assertRefused("closing bracket", "[::1:7");
        assertRefused("IPv6 address", "[host]:7", "[127.0.0.1]:7", "[1::2::3]:7", "[.:]:7", "[::1%]:7");
        assertRefused("zone", "[fe80::1%nosuchzone]:7");
        assertRefused("four numbers", "256.0.0.1:7", "127.1:7", "010.0.0.1:7", "1.2.3.4.5:7");
        assertRefused("host name", "my host:7", "me@host:7");
    }

    @Test
    void anErrorCarriesNoControlCharacters() {
        Exception e = assertThrows(IllegalArgumentException.class, () -> Addresses.parse("a\nb:7"));
        assertTrue(e.getMessage().contains("a\uFFFDb:7"), e.getMessage());
    }

    private static void assertRefused(String cause, String... texts) {
        for (String text : texts) {
            String message = assertThrows(IllegalArgumentException.class, () -> Addresses.parse(text), text)
                    .getMessage();
            assertTrue(message.contains('"' + text + '"') && message.contains(cause), message);
        }
    }
}
