package dev.windlass.transport.aeron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import io.aeron.Aeron;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.status.SystemCounterDescriptor;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.status.AtomicCounter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttachedDriverTest {
    private final Rig rig = new Rig();

    @TempDir
    Path temporary;

    @AfterEach
    void closeAll() {
        rig.close();
    }

    private Path directory() {
        return temporary.resolve("a driver");
    }

    private AeronTransportProvider.Builder attached(boolean ipc) {
        return Rig.aeron(ipc).driverDirectory(directory());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void releaseByEitherEndFreesTheBuffersOfBoth(boolean ipc) throws Exception {
        rig.driver(directory(), Duration.ofSeconds(30));
        Transport server = rig.listen(attached(ipc));
        long idleLogs = Rig.countLogs(directory());
        Transport releasing = rig.dial(attached(ipc));
        Transport released = rig.dial(attached(ipc));
        SocketAddress to = Rig.resolve(releasing, server.localAddress());
        SocketAddress first = Rig.echo(releasing, to, server, 1);
        SocketAddress second = Rig.echo(released, to, server, 2);
        assertNotEquals(first, second);
        assertEquals(idleLogs + (ipc ? 4 : 8), Rig.countLogs(directory()));

        releasing.release(to);
        server.release(second);
        Rig.until("the buffers are gone", () -> Rig.countLogs(directory()) == idleLogs);
        Rig.echo(released, to, server, 3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPortIsOneServersUntilItCloses(boolean ipc) throws Exception {
        rig.driver(directory(), Duration.ofSeconds(30));
        Transport server = rig.listen(attached(ipc));
        Transport client = rig.dial(attached(ipc));
        Rig.echo(client, Rig.resolve(client, server.localAddress()), server, 1);
        TransportOptions same = TransportOptions.listen(server.localAddress());

        IOException refusal =
                assertThrows(IOException.class, () -> attached(ipc).build().open(same));
        assertTrue(refusal.getMessage().contains("already in use"), refusal.getMessage());

        server.close();
        Transport again = rig.own(attached(ipc).build().open(same));
        Transport next = rig.dial(attached(ipc));
        Rig.echo(next, Rig.resolve(next, again.localAddress()), again, 2);
    }

    @Test
    void aProgramThatStallsPastTheDriversTimeoutKeepsItsClient() throws Exception {
        MediaDriver driver = rig.driver(directory(), Duration.ofSeconds(2));
        Transport server = rig.listen(attached(false));
        Transport client = rig.dial(attached(false));
        SocketAddress to = Rig.resolve(client, server.localAddress());
        SocketAddress before = Rig.echo(client, to, server, 1);

        // The stall lasts until the driver has evicted a plain client that went quiet later.
        Aeron witness = rig.own(Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(directory().toString())
                .useConductorAgentInvoker(true)
                .errorHandler(error -> {})));
        witness.addSubscription("aeron:ipc", 1);
        AtomicCounter evictions = driver.context().systemCounters().get(SystemCounterDescriptor.CLIENT_TIMEOUTS);
        Rig.until("the witness is evicted", () -> evictions.get() > 0);

        assertEquals(before, Rig.echo(client, to, server, 2));
        assertEquals(1, evictions.get());
    }

    @Test
    void aDriverThatIsNotThereIsNamedWithTheCure() {
        IOException refusal = assertThrows(IOException.class, () -> rig.listen(attached(false)));
        assertEquals(
                "no Aeron media driver is running in " + directory() + ": start one with -Daeron.dir=" + directory()
                        + ", or unset windlass.aeron.dir to embed one",
                refusal.getMessage());
    }

    @Test
    void aDriverThatStopsEndsTheWaitAndIsNamedWithTheCure() throws Exception {
        MediaDriver driver = rig.driver(directory(), Duration.ofSeconds(30));
        Transport server = rig.listen(attached(false));
        Transport client = rig.dial(attached(false));
        Rig.echo(client, Rig.resolve(client, server.localAddress()), server, 1);

        driver.close();
        IOException failure = assertThrows(IOException.class, () -> {
            server.await(TimeUnit.SECONDS.toNanos(30));
            Rig.poll(server);
        });
        assertTrue(failure.getMessage().startsWith("lost the Aeron media driver in " + directory()));
        assertTrue(failure.getMessage().contains("start it again"));
        assertThrows(IOException.class, () -> rig.dial(attached(false)));

        rig.driver(directory(), Duration.ofSeconds(30));
        Transport again = rig.listen(attached(false));
        Rig.echo(again, Rig.resolve(again, again.localAddress()), again, 2);
    }
}
