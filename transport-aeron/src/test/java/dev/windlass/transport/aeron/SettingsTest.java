package dev.windlass.transport.aeron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void defaultsAreUdpAndAnEmbeddedDriver() throws IOException {
        assertEquals(new Settings(false, null, 256 << 10, 1280), Settings.read(key -> null));
    }

    @Test
    void everySettingHasAProperty() throws IOException {
        Map<String, String> properties = Map.of(
                "windlass.aeron.media", "IPC",
                "windlass.aeron.dir", "driver",
                "windlass.aeron.termLength", "2m",
                "windlass.aeron.maxSessions", "9");
        assertEquals(
                new Settings(true, Path.of("driver").toAbsolutePath(), 2 << 20, 9), Settings.read(properties::get));
    }

    @ParameterizedTest
    @CsvSource({
        "media, tcp, use udp or ipc",
        "dir, '', aeron.dir",
        "termLength, 100k, power of two",
        "termLength, 32k, power of two",
        "termLength, 4097m, power of two",
        "termLength, big, whole number",
        "maxSessions, 0, from 1 to 16384"
    })
    void aBadPropertyIsNamedWithWhatItTakes(String name, String value, String cure) {
        String key = "windlass.aeron." + name;
        String message = assertThrows(IOException.class, () -> Settings.read(Map.of(key, value)::get))
                .getMessage();
        assertTrue(message.startsWith("bad setting " + key + "=" + value) && message.contains(cure), message);
    }

    @Test
    void theBuilderRefusesBadValuesAtOnce() {
        assertThrows(IllegalArgumentException.class, () -> Rig.aeron(false).termLength(1000));
        assertThrows(IllegalArgumentException.class, () -> Rig.aeron(false).maxSessions(-1));
    }

    @Test
    void aDatagramSizeThatNoFrameHoldsIsRefusedWithTheLimit() {
        TransportOptions options = TransportOptions.dial(Rig.ANY_PORT).withMaxDatagramSize(65_507);
        String message = assertThrows(
                        IOException.class, () -> Rig.aeron(false).build().open(options))
                .getMessage();
        assertTrue(message.contains("at most 32736 bytes"), message);
    }

    @Test
    void aTakenResponsePortIsNamedAndExplained() throws IOException {
        try (Rig rig = new Rig()) {
            InetSocketAddress first;
            try (Ports free = Ports.pair(Rig.ANY_PORT)) {
                first = free.address();
            }
            int second = first.getPort() + 1;
            rig.own(Ports.one(new InetSocketAddress(first.getAddress(), second)));
            String message = assertThrows(
                            BindException.class, () -> Rig.aeron(false).build().open(TransportOptions.listen(first)))
                    .getMessage();
            assertTrue(message.contains("its port and the next): port " + second + " is already in use"), message);
        }
    }

    @ParameterizedTest
    @CsvSource({"::1, 7777, same IP version", "127.0.0.1, 65535, from 1 to 65534", "127.0.0.1, 0, from 1 to 65534"})
    void anAddressThatCannotBeDialledIsNamed(String host, int port, String cure) throws IOException {
        try (Rig rig = new Rig()) {
            Transport client = rig.dial(Rig.aeron(false));
            InetSocketAddress address = new InetSocketAddress(host, port);
            String message = assertThrows(CompletionException.class, () -> Rig.resolve(client, address))
                    .getMessage();
            assertTrue(message.contains(":" + port) && message.contains(cure), message);
            assertEquals(SendResult.FAILED, Rig.offer(client, address, 1, 32));
        }
    }
}
