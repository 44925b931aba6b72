package dev.windlass.reliability.channel;

import dev.windlass.reliability.support.BufferPool;
import dev.windlass.reliability.support.LongMap;
import dev.windlass.reliability.support.MemoryAccount;
import dev.windlass.reliability.wire.Limits;
import dev.windlass.reliability.wire.MessageFrame;
import dev.windlass.reliability.wire.ProtocolViolation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts a message together from its fragments. The buffer grows with the unbroken start of the message and early fragments
 * wait apart, so memory follows the bytes that arrived and never the size that the peer claims. Pooled.
 */
final class Reassembly {
    private final BufferPool<InMessage> pool;
    private final LongMap<InMessage> earlyByOffset = new LongMap<>();
    private @Nullable InMessage start;
    private int filledBytes;
    private int earlyBytes;

    int stream;
    long number;
    int size;
    boolean tracked;
    long touchedNanos;

    Reassembly(BufferPool<InMessage> pool) {
        this.pool = pool;
    }

    Reassembly begin(MessageFrame frame) {
        stream = frame.stream();
        number = frame.number();
        size = frame.size();
        tracked = frame.isTracked();
        filledBytes = 0;
        earlyBytes = 0;
        return this;
    }

    /** Takes a fragment, and returns the message if that completes it. */
    @Nullable
    InMessage add(MessageFrame frame, byte[] source, MemoryAccount memory, long nowNanos) {
        int offset = frame.offset();
        int length = frame.length();
        touchedNanos = nowNanos;
        if (frame.size() != size || frame.isWhole()) {
            throw new ProtocolViolation("the fragments of a message disagree on its size");
        }
        InMessage twin = earlyByOffset.get(offset);
        if (offset + length <= filledBytes || (twin != null && twin.size == length)) {
            return null;
        }
        if (offset < filledBytes || twin != null || (long) filledBytes + earlyBytes + length > size) {
            throw new ProtocolViolation("the fragments of a message overlap");
        }
        if (offset > filledBytes) {
            if (earlyByOffset.size() == Limits.mostFragments(size)) {
                throw new ProtocolViolation("a message of " + size + " bytes is cut into too many fragments");
            }
            InMessage early = pool.take(length, memory);
            System.arraycopy(source, frame.dataPosition(), early.bytes, 0, length);
            early.size = length;
            earlyByOffset.put(offset, early);
            earlyBytes += length;
            return null;
        }
        InMessage message = append(source, frame.dataPosition(), length, memory);
        for (InMessage next = earlyByOffset.remove(filledBytes);
                next != null;
                next = earlyByOffset.remove(filledBytes)) {
            earlyBytes -= next.size;
            message = append(next.bytes, 0, next.size, memory);
            pool.give(next, memory);
        }
        if (filledBytes < size) {
            return null;
        }
        start = null;
        message.describe(frame, nowNanos);
        return message;
    }

    /** Frees whatever is held. */
    void clear(MemoryAccount memory) {
        if (start != null) {
            pool.give(start, memory);
            start = null;
        }
        if (!earlyByOffset.isEmpty()) {
            for (long offset : earlyByOffset.sortedKeys()) {
                pool.give(Objects.requireNonNull(earlyByOffset.remove(offset)), memory);
            }
        }
        earlyByOffset.trim();
    }

    private InMessage append(byte[] source, int position, int length, MemoryAccount memory) {
        InMessage buffer = start;
        int neededBytes = filledBytes + length;
        if (buffer == null || buffer.capacity() < neededBytes) {
            // Halving down from the full size makes the last and largest step a plain doubling.
            int capacity = size;
            while (capacity / 2 >= Math.max(neededBytes, 2048)) {
                capacity /= 2;
            }
            InMessage grown = pool.take(capacity, memory);
            if (buffer != null) {
                System.arraycopy(buffer.bytes, 0, grown.bytes, 0, filledBytes);
                pool.give(buffer, memory);
            }
            buffer = grown;
            start = grown;
        }
        System.arraycopy(source, position, buffer.bytes, filledBytes, length);
        filledBytes = neededBytes;
        return buffer;
    }
}
