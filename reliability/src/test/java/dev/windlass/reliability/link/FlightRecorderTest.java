package dev.windlass.reliability.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Delivery;
import dev.windlass.testkit.Link;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest {
    @Test
    void connectsLossStallsAndDisconnectsAreRecorded(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("match.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            Link path = GameTraffic.path(20);
            Pair pair = new Pair(1, path);
            pair.link(Link.down());
            pair.toServer.send(Delivery.RELIABLE, new byte[8]);
            pair.run(2000);
            pair.link(path);
            pair.run(1000);
            pair.toServer.close(3, "bye");
            pair.run(1000);
            recording.dump(file);
        }
        Map<String, RecordedEvent> events = new HashMap<>();
        RecordingFile.readAllEvents(file)
                .forEach(event -> events.putIfAbsent(event.getEventType().getName(), event));
        assertEquals(1, events.get("dev.windlass.Connected").getLong("connectionId"));
        assertTrue(events.get("dev.windlass.PacketLost").getDouble("lossRate") > 0);
        assertEquals("no ack", events.get("dev.windlass.Stalled").getString("cause"));
        assertEquals("bye", events.get("dev.windlass.Disconnected").getString("detail"));
    }
}
