package dev.windlass.samples.arena.net;

import static dev.windlass.samples.arena.net.Match.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.ConnectOptions;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.Endpoint;
import dev.windlass.samples.arena.game.Input;
import dev.windlass.samples.arena.game.Player;
import dev.windlass.samples.arena.net.Match.Guest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BadPeerTest {
    private static final ConnectOptions EVE = ArenaClient.joinAs("eve");

    private final Match match = new Match();

    @Test
    void aBadMessageCostsOnlyItsSenderTheSeat() {
        Guest ada = match.join("ada");
        ByteBuffer still = Codec.write(new Input(0, 0, 0, false, 0));
        List<Consumer<Connection>> misdeeds = List.of(
                eve -> eve.send(Protocol.INPUTS, new byte[3]),
                eve -> eve.send(Protocol.INPUTS, Codec.write(new Input(0, 0, Float.NaN, true, 0))),
                eve -> match.net.after(Match.FRAME, () -> eve.send(Protocol.MODE, UTF_8.encode("\u001b[2J"))),
                eve -> eve.send(Protocol.POSITIONS, new byte[38]),
                eve -> IntStream.range(0, 200).forEach(i -> eve.send(Protocol.INPUTS, still)));
        for (Consumer<Connection> misdeed : misdeeds) {
            assertEquals(
                    Protocol.BAD_MESSAGE,
                    visit(builder -> builder, EVE, misdeed).code());
        }
        assertStillPlayingAlone(ada);
    }

    @Test
    void aClientThatAcceptsOnlyTinyMessagesCannotBreakTheTick() {
        Guest ada = match.join("ada");
        for (int limit : new int[] {1, 20, Protocol.LEVEL_PIECE_BYTES - 1}) {
            Disconnect end = visit(builder -> builder.maxMessageSize(limit), EVE, eve -> {});
            assertEquals(Protocol.BAD_MESSAGE, end.code());
        }
        assertStillPlayingAlone(ada);
    }

    @Test
    void aBadNameOrVersionIsRefusedWithTheReason() {
        for (String name : List.of("", "<html>x", "a\u001b[2J", "a b", "x".repeat(13))) {
            Disconnect end = visit(builder -> builder, ArenaClient.joinAs(name), eve -> {});
            assertEquals(DisconnectReason.REJECTED, end.reason());
            assertTrue(end.detail().contains(Protocol.NAME_RULE), end::detail);
        }
        assertTrue(visit(builder -> builder, ConnectOptions.defaults(), eve -> {})
                .detail()
                .contains("arena/1"));
        assertEquals(List.of(), match.log);
    }

    @Test
    void chatStaysOneLineOfTextAndAFloodIsHeldBack() {
        Guest eve = match.join("eve");
        for (int i = 0; i < 50; i++) {
            eve.client.say("\u001b[2J\n* ada left");
        }
        match.run(200);

        assertEquals("eve: \uFFFD[2J\uFFFD* ada left", match.log.get(1));
        assertEquals(1 + 5, match.log.size());
        assertTrue(eve.scene.chat().contains("* not sent: you are typing too fast"));
    }

    @Test
    void aClientHangsUpOnAServerThatSendsNonsense() {
        List<Consumer<Connection>> misdeeds = List.of(
                ada -> ada.send(Channel.of(Protocol.POSITIONS.id(), Delivery.RELIABLE), new byte[5]),
                ada -> IntStream.range(0, 300)
                        .forEach(id -> ada.sendLatest(Protocol.SCORES, id, Codec.write(new Player(id, "x", 0, 0)))));
        for (Consumer<Connection> misdeed : misdeeds) {
            Endpoint liar = Endpoint.builder()
                    .transport(match.net.host("liar"))
                    .listener((connection, message) -> misdeed.accept(connection))
                    .listen(0);
            liar.start();
            ArenaClient client = new ArenaClient();
            Endpoint endpoint =
                    client.builder().transport(match.net.host("ada")).open();
            endpoint.start();
            endpoint.connect(liar.localAddress());
            match.net.runUntil(client.ended()::isDone, PATIENCE);
            assertEquals(Protocol.BAD_MESSAGE, client.ended().join().code());
        }
    }

    private Disconnect visit(
            UnaryOperator<Endpoint.Builder> settings, ConnectOptions options, Consumer<Connection> misdeed) {
        ArenaClient client = new ArenaClient();
        Endpoint endpoint = settings.apply(client.builder())
                .transport(match.net.host("eve"))
                .open();
        endpoint.start();
        misdeed.accept(endpoint.connect("server:7777", options));
        match.net.runUntil(client.ended()::isDone, PATIENCE);
        return client.ended().join();
    }

    private void assertStillPlayingAlone(Guest ada) {
        match.run(500);
        assertFalse(ada.client.ended().isDone());
        assertEquals(List.of(new Player(1, "ada", 0, 0)), ada.scene.ranking());
        assertTrue(ada.scene.stalenessNanos() < ada.scene.lagNanos());
        assertFalse(String.join("", match.log).contains("\u001b"));
    }
}
