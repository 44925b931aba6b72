package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Checks.assertMentions;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.Endpoint;
import dev.windlass.reliability.JoinRequest;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import dev.windlass.reliability.ServerIdentity;
import dev.windlass.testkit.SimNetwork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys, join payloads and messages show neither on the wire, nor in a log, nor in a {@code toString}. */
class SecretsTest {
    private static final byte[] PASSWORD = utf8("correct horse battery staple");

    @Test
    void payloadsAreEncryptedFromTheFirstPacket() {
        try (SimWorld world = new SimWorld()) {
            Node server = world.server();
            Node client = world.client();
            List<Datagram> up = client.tap.watch();
            List<Datagram> down = server.tap.watch();
            server.whenMessage = server::echo;
            Connection out = client.dial(server, ConnectOptions.defaults().withPayload(PASSWORD));
            out.send(RELIABLE, PASSWORD);
            world.untilHeard(client, 1);
            out.close(0, new String(PASSWORD, UTF_8));
            world.untilEnded(client, out);

            byte[] part = Arrays.copyOf(PASSWORD, 6);
            assertTrue(Stream.concat(up.stream(), down.stream()).noneMatch(datagram -> datagram.contains(part)));
        }
    }

    @Test
    void noSecretIsLoggedOrPrintedAndAPeerCannotFloodTheLog(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("server.key");
        ServerIdentity.generate().save(file);
        String output = ChildJvm.run(folder, Chatty.class, file.toString());
        assertMentions(output, "a listener threw", "the cable is out", "Connection[", "JoinRequest[", "Message[");
        assertBetween(
                1,
                100,
                output.lines().filter(line -> line.contains("a listener threw")).count(),
                "log entries for 200 exceptions");

        String secretLine = Files.readAllLines(file).stream()
                .filter(line -> line.startsWith("secret"))
                .findFirst()
                .orElseThrow();
        for (String secret : List.of(
                secretLine.substring(secretLine.length() - 20),
                new String(PASSWORD, UTF_8),
                HexFormat.of().formatHex(PASSWORD, 0, 6),
                Base64.getEncoder().encodeToString(Arrays.copyOf(PASSWORD, 9)),
                PASSWORD[0] + ", " + PASSWORD[1] + ", " + PASSWORD[2])) {
            assertFalse(output.contains(secret), output);
        }
        // The server's public key is the only long run of digits and letters that may be shown.
        String rest = output.replace(ServerIdentity.load(file).serverKey().toString(), "");
        assertFalse(
                Pattern.compile("(?=[\\w+-]*\\d)[A-Za-z0-9+_-]{40}|(-?\\d+, ){15}")
                        .matcher(rest)
                        .find(),
                output);
    }

    /** Prints every object that the API hands out, and provokes the library's log lines. */
    static final class Chatty {
        public static void main(String[] args) throws IOException {
            SimNetwork net = SimNetwork.create(1);
            ServerIdentity identity = ServerIdentity.load(Path.of(args[0]));
            Tap tap = new Tap(net.host("server"));
            Listener listener = new Listener() {
                @Override
                public void onJoinRequest(JoinRequest request) {
                    print(request);
                    request.accept(new String(request.payload(), UTF_8));
                }

                @Override
                public void onMessage(Connection connection, Message message) {
                    print(connection, connection.stats(), connection.serverKey(), message, message.channel());
                    throw new IllegalStateException("a fault in the game");
                }

                @Override
                public void onDisconnected(Connection connection, Disconnect disconnect) {
                    print(connection, disconnect);
                }
            };
            Endpoint.Builder builder = Endpoint.builder().identity(identity).listener(listener);
            Endpoint server = builder.transport(tap).listen(7777);
            Endpoint client = builder.transport(net.host("client")).open();
            server.start();
            client.start();
            ConnectOptions options =
                    ConnectOptions.defaults().withPayload(PASSWORD).withServerKey(identity.serverKey());
            Connection connection = client.connect("server:7777", options);
            for (int i = 0; i < 200; i++) {
                connection.send(RELIABLE, PASSWORD);
            }
            net.runFor(ofSeconds(1));
            print(identity, builder, options, server, server.stats(), server.connections(), client);
            tap.breakForGood(new IOException("the cable is out"));
            net.runFor(ofSeconds(10));
        }

        private static void print(Object... objects) {
            System.out.println(Arrays.toString(objects));
        }
    }
}
