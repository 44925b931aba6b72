package dev.windlass.core.spi;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

class HostLookupTest {
    @Test
    void anAddressThatNeedsNoLookupComesBackAtOnce() {
        for (SocketAddress address : List.of(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 7777), UnixDomainSocketAddress.of("game"))) {
            assertEquals(List.of(address), resolve(address).getNow(List.of()));
        }
    }

    @Test
    void aNameGivesAllItsAddressesWithThePort() throws Exception {
        List<InetSocketAddress> expected = Arrays.stream(InetAddress.getAllByName("localhost"))
                .map(host -> new InetSocketAddress(host, 7777))
                .toList();
        assertEquals(
                expected,
                resolve(InetSocketAddress.createUnresolved("localhost", 7777)).get(10, SECONDS));
    }

    @Test
    void anUnknownHostFailsTheStageAndIsNamed() {
        // The JDK refuses this name by its form, so no name server is asked.
        CompletableFuture<?> lookup = resolve(InetSocketAddress.createUnresolved("[no-such-host", 7777));
        Throwable cause = assertThrows(ExecutionException.class, () -> lookup.get(10, SECONDS))
                .getCause();
        assertInstanceOf(UnknownHostException.class, cause);
        assertEquals("unknown host [no-such-host", cause.getMessage());
    }

    private static CompletableFuture<List<SocketAddress>> resolve(SocketAddress address) {
        return HostLookup.resolve(address).toCompletableFuture();
    }
}
