package dev.windlass.samples.cli;

import static dev.windlass.samples.cli.UnitsTest.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {
    @ParameterizedTest
    @CsvSource({
        "localhost:7777,localhost,7777",
        "[::1]:7777,::1,7777",
        "127.0.0.1:1,127.0.0.1,1",
        "LocalHost:65535,LocalHost,65535"
    })
    void readsAHostAndPortWithoutALookup(String text, String host, int port) {
        InetSocketAddress address = Addresses.hostAndPort(text);
        assertEquals(InetSocketAddress.createUnresolved(host, port), address);
        assertEquals(text, Addresses.describe(address));
    }

    @ParameterizedTest
    @CsvSource({
        "::1:7777,brackets",
        "::1,brackets",
        "[::1],no port",
        "localhost,no port",
        "7777,localhost:7777",
        ":7777,no host",
        "localhost:0,1 to 65535",
        "localhost:65536,1 to 65535",
        "localhost:,1 to 65535",
        "udp://localhost:1,URL",
        "127.0.0.256:1,IPv4",
        "127.0.0.010:1,leading zeros",
        "127.1:1,IPv4",
        "[::g]:1,IPv6",
        "[::1:1,IPv6",
        "a b:1,host name"
    })
    void saysWhatIsWrongWithAnAddress(String text, String cause) {
        assertRefused(cause, () -> Addresses.hostAndPort(text));
    }

    @ParameterizedTest
    @CsvSource({"::1,[::1]:9", "[::1],[::1]:9", "::,[::]:9", "0.0.0.0,0.0.0.0:9", "2001:DB8:0:0:0:0:0:1,[2001:db8::1]:9"
    })
    void readsAnAddressToBindTo(String text, String described) {
        assertEquals(described, Addresses.describe(new InetSocketAddress(Addresses.localHost(text), 9)));
    }

    @Test
    void anAddressToBindToTakesNoPort() {
        assertRefused("--port", () -> Addresses.localHost("127.0.0.1:7777"));
        assertRefused("--port", () -> Addresses.localHost("[::1]:7777"));
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1:1,127.0.0.1:0", "127.0.0.9:1,127.0.0.1:0", "[::1]:1,[::1]:0", "0.0.0.0:1,127.0.0.1:0"})
    void aClientOfALocalServerStaysOnLoopback(String server, String local) {
        assertEquals(local, Addresses.describe(new ClientOptions().localAddress(Addresses.hostAndPort(server))));
    }

    @Test
    void aClientOfARemoteServerMayUseAnyInterface() {
        InetSocketAddress local = new ClientOptions().localAddress(Addresses.hostAndPort("192.0.2.1:1"));
        assertTrue(local.getAddress().isAnyLocalAddress());
    }
}
