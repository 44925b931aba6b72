package dev.windlass.reliability.soak;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Message;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/** One channel in one direction: numbers and checksums what is sent, and holds what arrives to the mode's promise. */
final class Stream {
    static final int HEADER_BYTES = 8;
    /** Keys come and go like entity ids, so an end that never forgot one would grow. */
    private static final int VALUES_PER_KEY = 8;

    final Channel channel;
    private final BitSet arrived;
    private int sent;

    /** Room for all arrivals is taken at the start, so that the books do not pass for a leak. */
    Stream(Channel channel, int expectedMessages) {
        this.channel = channel;
        arrived = new BitSet(expectedMessages);
    }

    void send(Connection connection, int sizeBytes, SplittableRandom random) {
        byte[] bytes = new byte[sizeBytes];
        random.nextBytes(bytes);
        ByteBuffer payload = ByteBuffer.wrap(bytes).putInt(4, sent);
        payload.putInt(0, checksum(payload));
        boolean queued = channel.delivery() == Delivery.LATEST
                ? connection.sendLatest(channel, sent / VALUES_PER_KEY, payload)
                : connection.send(channel, payload);
        if (queued) {
            sent++;
        }
    }

    void onMessage(Message message) {
        ByteBuffer payload = message.payload();
        check(payload.remaining() >= HEADER_BYTES, "a message was cut short");
        check(payload.getInt(payload.position()) == checksum(payload), "a message was altered");
        int number = payload.getInt(payload.position() + 4);
        check(number >= 0 && number < sent, "a message was never sent");
        check(!arrived.get(number), "a message arrived twice");
        int newer = arrived.nextSetBit(number);
        boolean inOrder = switch (channel.delivery()) {
            case UNRELIABLE, RELIABLE -> true;
            case IN_ORDER -> newer < 0;
            case RELIABLE_IN_ORDER -> number == arrived.length();
            case LATEST ->
                message.key() == number / VALUES_PER_KEY && (newer < 0 || newer / VALUES_PER_KEY != message.key());
        };
        check(inOrder, "a message arrived out of order");
        arrived.set(number);
    }

    /** Returns whether everything that the mode owes has arrived. */
    boolean isSettled() {
        return switch (channel.delivery()) {
            case UNRELIABLE, IN_ORDER -> true;
            case RELIABLE, RELIABLE_IN_ORDER -> arrived.cardinality() == sent;
            case LATEST -> hasEveryLastValue();
        };
    }

    private boolean hasEveryLastValue() {
        for (int first = 0; first < sent; first += VALUES_PER_KEY) {
            if (!arrived.get(Math.min(first + VALUES_PER_KEY, sent) - 1)) {
                return false;
            }
        }
        return true;
    }

    private static int checksum(ByteBuffer payload) {
        CRC32C crc = new CRC32C();
        crc.update(payload.duplicate().position(payload.position() + 4));
        return (int) crc.getValue();
    }

    private void check(boolean holds, String problem) {
        if (!holds) {
            throw new AssertionError(problem + " on " + channel);
        }
    }
}
