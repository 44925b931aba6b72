package dev.windlass.reliability.match;

import static dev.windlass.reliability.match.Dice.KIB;
import static dev.windlass.reliability.match.Dice.SECOND;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.match.Tally.Feature;
import dev.windlass.reliability.match.Tally.Total;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Makes one end's calls to send, checks what each returns, and enters the message in its ledger. */
final class Sender {
    /** What the model lets a queued message cost beyond its payload, since empty ones must be bounded too. */
    static final int OVERHEAD_BYTES = 256;

    private static final int UNRELIABLE_LIMIT = 64 * KIB;
    private static final int LOW_MARK = 256 * KIB;

    enum Call {
        SEND,
        TRY_SEND,
        SEND_LATEST,
        SEND_TRACKED
    }

    long messages;
    long reliableMessages;
    int largestBeforeHandshake;
    boolean overflowed;
    /** The messages sent that have not arrived, lost ones included, and their size. */
    long undelivered;

    long undeliveredBytes;
    /** Empty messages do not show in {@code queuedBytes}, so the model never learns that they have left the queue. */
    long emptyMessages;

    private long sentSinceQueueWasEmpty;

    private final Match match;
    private final Side side;
    private final Connection connection;

    Sender(Match match, Side side) {
        this.match = match;
        this.side = side;
        connection = side.connection;
    }

    /** Returns the largest payload that the contract allows. Before the handshake it may leave out the peer's say. */
    int limit(Channel channel) {
        return Math.min(ownLimit(channel), side.peerNode().settings.maxMessageSize());
    }

    private int ownLimit(Channel channel) {
        int modeLimit = Sent.isReliable(channel.delivery()) ? 64 * Dice.MIB : UNRELIABLE_LIMIT;
        return (int) Math.min(modeLimit, side.node.settings.sendQueueLimit());
    }

    /** Returns whether a message of this size is sure to fit in the send queue. */
    boolean hasRoom(int size) {
        return mostQueued() + size + OVERHEAD_BYTES <= side.node.settings.sendQueueLimit();
    }

    /** Returns the most that the queued messages can cost. */
    long mostQueued() {
        long bytes = side.stats.queuedBytes();
        sentSinceQueueWasEmpty = Math.min(sentSinceQueueWasEmpty, bytes);
        return bytes + (sentSinceQueueWasEmpty + emptyMessages) * OVERHEAD_BYTES;
    }

    /** Returns the message, or null if it was not taken. */
    Sent send(Call call, Channel channel, int size, long key) {
        Ledger ledger = side.ledger(channel);
        if (!ledger.canRecognise(size)) {
            return null;
        }
        ConnectionState before = side.observe();
        boolean open = before.compareTo(ConnectionState.CLOSING) < 0;
        long queueLimit = side.node.settings.sendQueueLimit();
        long mostQueued = mostQueued();
        // A message of the largest size must fit in an empty queue.
        boolean hadRoom = mostQueued == 0 || mostQueued + size + OVERHEAD_BYTES <= queueLimit;
        boolean halfFull = mostQueued + size + OVERHEAD_BYTES > queueLimit / 2;
        long channelBytes = call == Call.TRY_SEND ? connection.queuedBytes(channel) : 0;
        long overhead = mostQueued - side.stats.queuedBytes();
        match.memory.beforeSend(side, size);
        boolean taken;
        try {
            taken = invoke(call, channel, ledger, size, key);
        } catch (IllegalArgumentException e) {
            checkRefusal(call, channel, size, before, e.getMessage());
            return null;
        }
        if (taken) {
            check(open && !side.hasQuit(), "took a message when closed");
            check(size <= (side.connected ? limit(channel) : ownLimit(channel)), "took a message over the limit");
            boolean allUnsent = before == ConnectionState.CONNECTING || !Sent.isReliable(channel.delivery());
            check(!allUnsent || channelBytes < LOW_MARK, "trySend took a message past its low mark");
            check(side.stats.queuedBytes() <= queueLimit, "queues past sendQueueLimit");
            check(call != Call.TRY_SEND || side.isOpen(), "trySend closed the connection");
            return record(call, channel, ledger, size, key);
        }
        if (!open || side.hasQuit()) {
            match.tally.count(Feature.SEND_AFTER_CLOSE);
        } else if (call == Call.TRY_SEND) {
            check(side.isOpen(), "trySend closed the connection");
            check(
                    channelBytes + overhead >= LOW_MARK || halfFull || side.node.memoryWasTight,
                    "trySend refused though there is room");
            match.tally.count(Feature.TRY_SEND_REFUSED);
            match.referee.note(side, "is refused on", channel);
            ledger.awaitsWritable = true;
            ledger.refusals++;
        } else {
            check(!side.isOpen(), "send returned false on an open connection");
            overflowed = !hadRoom && Sent.isReliable(channel.delivery());
            check(overflowed || side.node.memoryWasShort, "send closed the connection though there is room");
        }
        return null;
    }

    private boolean invoke(Call call, Channel channel, Ledger ledger, int size, long key) {
        boolean buffered = side.dice.chance(0.5);
        int offset = buffered ? 3 : 0;
        byte[] bytes = new byte[size + 2 * offset];
        Payloads.write(bytes, offset, size, ledger.nextNumber(), ledger.salt);
        long tag = side.tracked.size();
        boolean taken;
        if (buffered) {
            ByteBuffer buffer = ByteBuffer.wrap(bytes, offset, size);
            taken = switch (call) {
                case SEND -> connection.send(channel, buffer);
                case TRY_SEND -> connection.trySend(channel, buffer);
                case SEND_LATEST -> connection.sendLatest(channel, key, buffer);
                case SEND_TRACKED -> connection.sendTracked(channel, buffer, tag);
            };
            check(buffer.position() == offset && buffer.remaining() == size, "send moved the buffer");
        } else {
            taken = switch (call) {
                case SEND -> connection.send(channel, bytes);
                case TRY_SEND -> connection.trySend(channel, bytes);
                case SEND_LATEST -> connection.sendLatest(channel, key, bytes);
                case SEND_TRACKED -> connection.sendTracked(channel, bytes, tag);
            };
        }
        // A send that did not copy now delivers the wrong bytes.
        Arrays.fill(bytes, (byte) 0x55);
        return taken;
    }

    private void checkRefusal(Call call, Channel channel, int size, ConnectionState before, String text) {
        Settings own = side.node.settings;
        // Until it is connected, a client may have heard the limit of a server that has since been replaced.
        LongStream peerLimits =
                side.connected ? LongStream.of(side.peerNode().settings.maxMessageSize()) : match.serverLimits();
        LongStream ownLimits = LongStream.of(
                own.sendQueueLimit(),
                Sent.isReliable(channel.delivery()) ? 64 * Dice.MIB : UNRELIABLE_LIMIT,
                call == Call.TRY_SEND ? own.memoryLimit() / 2 : Long.MAX_VALUE);
        check(
                LongStream.concat(peerLimits, ownLimits).anyMatch(limit -> size > limit && text.contains(" " + limit)),
                "names no limit that the message is over: " + text);
        check(side.observe() == before, "a message over the limit changed the state");
        match.tally.count(Feature.OVER_LIMIT_THROWS);
    }

    private Sent record(Call call, Channel channel, Ledger ledger, int size, long key) {
        boolean reliable = Sent.isReliable(channel.delivery());
        long expiryNanos = channel.expiry().map(Duration::toNanos).orElse(reliable ? Sent.NEVER : SECOND);
        Sent message = ledger.add(size, key, expiryNanos);
        match.referee.note(side, call.name(), message);
        if (call == Call.SEND_TRACKED) {
            side.tracked.add(message);
        }
        if (!side.connected) {
            largestBeforeHandshake = Math.max(largestBeforeHandshake, size);
            match.tally.count(Feature.SEND_BEFORE_HANDSHAKE);
        }
        messages++;
        sentSinceQueueWasEmpty++;
        emptyMessages += size == 0 ? 1 : 0;
        reliableMessages += reliable ? 1 : 0;
        undelivered++;
        undeliveredBytes += size;
        match.tally.count(Total.MESSAGES_SENT);
        return message;
    }

    private void check(boolean kept, String broken) {
        match.referee.check(kept, side, broken);
    }
}
