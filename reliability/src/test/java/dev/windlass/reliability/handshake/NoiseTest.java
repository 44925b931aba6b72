package dev.windlass.reliability.handshake;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.windlass.reliability.protect.PacketSealer;
import dev.windlass.reliability.support.X25519;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class NoiseTest {
    private static final byte[] PROLOGUE = {1};
    private static final byte[] PAYLOAD = {7, 8, 9};

    private final NoiseInitiator client = new NoiseInitiator(PROLOGUE, key(1));
    private final NoiseResponder server = new NoiseResponder(key(2));
    private final byte[] hello = client.writeHello(new byte[] {4, 5});

    @Test
    void matchesThePublishedVector() throws IOException {
        // Tests run in the module's folder, one below the repository's root.
        Path file = Path.of("../../shared/vectors/noise-nx.json");
        assumeTrue(Files.exists(file), "Skipped: ../shared/vectors/noise-nx.json is not beside the repository");
        String json = Files.readString(file);
        List<byte[]> payloads = values(json, "payload");
        List<byte[]> messages = values(json, "ciphertext");
        assertEquals(6, messages.size());

        NoiseInitiator initiator = new NoiseInitiator(value(json, "init_prologue"), value(json, "init_ephemeral"));
        assertArrayEquals(messages.get(0), initiator.writeHello(payloads.get(0)));
        NoiseResponder.Result answer = new NoiseResponder(value(json, "resp_static"))
                .respond(value(json, "resp_prologue"), value(json, "resp_ephemeral"), messages.get(0), payloads.get(1));
        assertArrayEquals(messages.get(1), answer.message());
        NoiseInitiator.Result result = initiator.readReply(messages.get(1));
        assertArrayEquals(payloads.get(1), result.payload());

        List<PacketSealer> sealers = List.of(
                new PacketSealer(result.keys().sendKey(), 0),
                new PacketSealer(answer.keys().sendKey(), 0));
        for (int i = 2; i < messages.size(); i++) {
            byte[] sealed = new byte[messages.get(i).length];
            sealers.get(i % 2).seal(i / 2 - 1, payloads.get(i), payloads.get(i).length, sealed, 0);
            assertArrayEquals(messages.get(i), sealed);
        }
    }

    @Test
    void bothEndsAgreeOnAKeyForEachDirection() {
        NoiseResponder.Result answer = server.respond(PROLOGUE, key(3), hello, PAYLOAD);
        NoiseInitiator.Result result = client.readReply(answer.message());
        assertArrayEquals(PAYLOAD, result.payload());
        assertArrayEquals(X25519.publicKey(key(2)), result.serverPublicKey());
        assertArrayEquals(answer.keys().sendKey(), result.keys().receiveKey());
        assertArrayEquals(answer.keys().receiveKey(), result.keys().sendKey());
        assertFalse(Arrays.equals(result.keys().sendKey(), result.keys().receiveKey()));
    }

    @Test
    void badRepliesLeaveTheClientAbleToReadTheRealOne() {
        byte[] reply = server.respond(PROLOGUE, key(3), hello, PAYLOAD).message();
        for (int i : new int[] {0, 31, 32, 63, 64, 79, 80, 82, 83, reply.length - 1}) {
            byte[] altered = reply.clone();
            altered[i] ^= (byte) 0x80;
            assertNull(client.readReply(altered));
            assertNull(client.readReply(Arrays.copyOf(reply, i)));
        }
        assertNull(client.readReply(Arrays.copyOf(reply, reply.length + 1)));
        assertNull(client.readReply(new byte[reply.length]));
        assertArrayEquals(PAYLOAD, client.readReply(reply).payload());
    }

    @Test
    void thePrologueAndTheClearPayloadAreAuthenticated() {
        assertNull(client.readReply(
                server.respond(new byte[] {2}, key(3), hello, PAYLOAD).message()));
        hello[hello.length - 1]++;
        assertNull(client.readReply(
                server.respond(PROLOGUE, key(3), hello, PAYLOAD).message()));
    }

    @Test
    void aShortOrLowOrderHelloGetsNoAnswer() {
        assertNull(server.respond(PROLOGUE, key(3), Arrays.copyOf(hello, 31), PAYLOAD));
        assertNull(server.respond(PROLOGUE, key(3), new byte[40], PAYLOAD));
    }

    @Test
    void aHelloIsWrittenOnce() {
        assertThrows(IllegalStateException.class, () -> client.writeHello(PAYLOAD));
    }

    private static byte[] key(long seed) {
        byte[] key = new byte[32];
        new Random(seed).nextBytes(key);
        return key;
    }

    private static byte[] value(String json, String name) {
        return values(json, name).get(0);
    }

    private static List<byte[]> values(String json, String name) {
        return Pattern.compile("\"" + name + "\"\\s*:\\s*\"([0-9a-f]*)\"")
                .matcher(json)
                .results()
                .map(match -> HexFormat.of().parseHex(match.group(1)))
                .toList();
    }
}
