package dev.windlass.reliability.channel;

import dev.windlass.reliability.DropCause;
import dev.windlass.reliability.support.MemoryAccount;

/**
 * What the streams of one connection share.
 *
 * @param firstNumber the number of each stream's first message: 0, except in tests of large numbers
 */
public record Holdings(Buffers buffers, MemoryAccount memory, Counters counters, long firstNumber) {
    /** What a stream takes on the heap, roughly. */
    static final int STREAM_BYTES = 384;

    /** What an entry in a table or queue takes, roughly. */
    static final int ENTRY_BYTES = 64;

    void countDrop(DropCause cause) {
        counters.add(Counters.drops(cause), 1);
    }
}
