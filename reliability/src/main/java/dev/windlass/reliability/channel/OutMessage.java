package dev.windlass.reliability.channel;

import dev.windlass.reliability.support.BufferPool;
import dev.windlass.reliability.support.DeadlineHeap;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A queued message, from {@code send} until it is acknowledged or given up. Pooled. Its deadline is its expiry. */
final class OutMessage extends DeadlineHeap.Node implements BufferPool.Item {
    /** Tiny messages count as this much against the send queue's limit, so that the limit bounds their number too. */
    private static final int LEAST_QUEUE_BYTES = 16;

    final byte[] bytes;
    int stream;
    int size;
    long key;
    long tag;
    boolean tracked;
    long flushEpoch;

    /** Orders the messages of all streams by age. */
    long serial;

    /** Given at the first transmission, so that a message dropped before it leaves no gap; -1 until then. */
    long number;

    int sentBytes;
    int ackedBytes;
    int fragments;
    int copies;
    long lastPacketId;
    long lastSentNanos;
    boolean superseded;
    boolean awaitingResend;

    /** True of the empty stand-in that keeps an abandoned message's place and credit until the peer knows. */
    boolean abandoned;

    @Nullable
    OutMessage previous;

    @Nullable
    OutMessage next;

    private @Nullable BitSet ackedFragments;

    OutMessage(byte[] bytes) {
        this.bytes = bytes;
    }

    static int queueCost(int sizeBytes) {
        return Math.max(sizeBytes, LEAST_QUEUE_BYTES);
    }

    @Override
    public int capacity() {
        return bytes.length;
    }

    void reset(int streamId, int sizeBytes) {
        stream = streamId;
        size = sizeBytes;
        number = -1;
        sentBytes = 0;
        ackedBytes = 0;
        fragments = 0;
        copies = 0;
        superseded = false;
        awaitingResend = false;
        abandoned = false;
        if (ackedFragments != null) {
            ackedFragments.clear();
        }
    }

    boolean isStarted() {
        return number >= 0;
    }

    boolean isAcked(int fragment) {
        return ackedFragments != null && ackedFragments.get(fragment);
    }

    /** Notes a fragment's arrival, and returns whether that completes the message. */
    boolean onFragmentAcked(int fragment, int length) {
        if (ackedFragments == null) {
            ackedFragments = new BitSet();
        }
        if (!ackedFragments.get(fragment)) {
            ackedFragments.set(fragment);
            ackedBytes += length;
        }
        return ackedBytes == size;
    }
}
