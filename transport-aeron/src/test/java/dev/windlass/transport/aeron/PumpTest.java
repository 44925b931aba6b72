package dev.windlass.transport.aeron;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import java.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PumpTest {
    @ParameterizedTest
    @CsvSource({"udp, 3, 3", "ipc, 0, 1"})
    void isWokenOnlyToSendOrToWatchForAReply(String media, int afterSends, int afterWaits) throws Exception {
        try (Rig rig = new Rig()) {
            Settings settings = Settings.read(Map.of(Settings.MEDIA, media)::get);
            AtomicInteger nudges = new AtomicInteger();
            Transport server = rig.listen(Rig.aeron(settings.ipc()));
            Transport client = rig.own(
                    AeronTransport.open(settings, TransportOptions.dial(Rig.ANY_PORT), nudges::incrementAndGet));
            SocketAddress to = Rig.resolve(client, server.localAddress());
            for (int number = 1; number <= 3; number++) {
                Rig.echo(client, to, server, number);
            }
            assertEquals(afterSends, nudges.get());

            client.await(1);
            client.await(1);
            assertEquals(afterWaits, nudges.get());
        }
    }

    @Test
    void outlivesATaskThatRunsOutOfMemory() throws Exception {
        AtomicInteger steps = new AtomicInteger();
        Pump.Task task = () -> {
            if (steps.incrementAndGet() == 1) {
                throw new OutOfMemoryError("planted by a test");
            }
            return false;
        };
        Pump.add(task);
        try {
            Rig.until("the next step", () -> steps.get() > 1);
        } finally {
            Pump.remove(task);
        }
    }
}
