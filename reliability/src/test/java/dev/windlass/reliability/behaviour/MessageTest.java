package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.IN_ORDER;
import static dev.windlass.reliability.Delivery.LATEST;
import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.behaviour.Checks.assertMentions;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Message;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a lent message shows, and that it fails loudly when it is kept. */
class MessageTest {
    private static final List<Consumer<Message>> USES = List.of(
            Message::payload,
            Message::channel,
            Message::delivery,
            Message::key,
            Message::receivedAtNanos,
            Message::toByteArray,
            Message::toUtf8);

    @AutoClose
    final SimWorld world = new SimWorld();

    private final World.Pair pair = world.connect();

    @Test
    void itTellsItsChannelKeyTextAndTimeOfArrival() {
        List<List<Object>> heard = new ArrayList<>();
        pair.server().whenMessage = (connection, m) -> heard.add(List.of(
                m.channel().id(), m.delivery(), m.key(), m.toUtf8(), m.receivedAtNanos() == world.net.nanoTime()));
        pair.out().sendLatest(Channel.of(200, LATEST), Long.MIN_VALUE, utf8("größe ✓"));
        pair.out().send(IN_ORDER, utf8("plain"));
        world.run(100);
        assertEquals(
                Set.of(List.of(200, LATEST, Long.MIN_VALUE, "größe ✓", true), List.of(0, IN_ORDER, 0L, "plain", true)),
                Set.copyOf(heard));
    }

    @Test
    void thePayloadIsReadOnlyAndBigEndianFromZeroWhateverTheLastReaderDid() {
        pair.server().whenMessage = (connection, message) -> {
            ByteBuffer payload = message.payload();
            assertEquals(ByteOrder.BIG_ENDIAN, payload.order());
            assertEquals(0, payload.position());
            assertThrows(ReadOnlyBufferException.class, () -> payload.put(0, (byte) 1));
            payload.order(ByteOrder.LITTLE_ENDIAN).position(2).limit(3);
            message.toByteArray()[0] ^= 1;
            pair.server().keep(connection, message);
        };
        for (int i = 0; i < 100; i++) {
            pair.out().send(RELIABLE_IN_ORDER, numbered(i, i % 2 == 0 ? 8 : 3000));
        }
        world.untilHeard(pair.server(), 100);
        assertEquals(IntStream.range(0, 100).boxed().toList(), pair.server().numbers());
    }

    @Test
    void everyMethodFailsAfterTheCallbackAndNamesTheCure() {
        List<Message> kept = new ArrayList<>();
        pair.server().whenMessage = (connection, message) -> kept.add(message);
        pair.out().send(RELIABLE, utf8("mine"));
        world.until(() -> !kept.isEmpty());
        assertUnusable(kept.get(0));
    }

    @Test
    void aKeptMessageFailsInsideLaterCallbacksToo() {
        List<Message> kept = new ArrayList<>();
        pair.server().whenMessage = (connection, message) -> {
            kept.forEach(MessageTest::assertUnusable);
            kept.add(message);
        };
        for (int i = 0; i < 30; i++) {
            pair.out().send(RELIABLE, numbered(i, 8));
        }
        world.until(() -> kept.size() == 30);
    }

    @Test
    void aKeptPayloadBufferFailsAfterTheCallback() {
        List<ByteBuffer> kept = new ArrayList<>();
        pair.server().whenMessage = (connection, message) -> kept.add(message.payload());
        pair.out().send(RELIABLE, numbered(1, 8));
        world.until(() -> !kept.isEmpty());
        assertThrows(BufferUnderflowException.class, () -> kept.get(0).getInt());
    }

    @Test
    void aMessageHandedToAnotherThreadFailsThere() {
        AtomicBoolean checked = new AtomicBoolean();
        pair.server().whenMessage = (connection, message) -> {
            CompletableFuture.runAsync(() -> assertUnusable(message), task -> new Thread(task).start())
                    .join();
            checked.set(true);
        };
        pair.out().send(RELIABLE, utf8("mine"));
        world.until(() -> checked.get() || !pair.server().errors.isEmpty());
    }

    @Test
    void aMessageStaysWholeWhileItsCallbackAbortsAndSends() {
        pair.server().whenMessage = (connection, message) -> {
            connection.send(RELIABLE, new byte[500]);
            connection.abort(0, "");
            pair.server().endpoint.flush();
            pair.server().endpoint.close();
            pair.server().keep(connection, message);
        };
        pair.out().send(RELIABLE, numbered(1, 500));
        world.untilHeard(pair.server(), 1);
        assertEquals(List.of(1), pair.server().numbers());
    }

    private static void assertUnusable(Message message) {
        for (Consumer<Message> use : USES) {
            assertMentions(
                    assertThrows(IllegalStateException.class, () -> use.accept(message))
                            .getMessage(),
                    "toByteArray");
        }
    }
}
