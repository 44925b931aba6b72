package dev.windlass.reliability.channel;

import dev.windlass.reliability.Receipt;
import dev.windlass.reliability.support.MemoryAccount;
import dev.windlass.reliability.support.PairQueue;

/** The fates of tracked messages, waiting to be told to this end's program. */
public final class Receipts {
    private static final Receipt[] FATES = Receipt.values();

    private final PairQueue settled = new PairQueue();
    private final MemoryAccount memory;
    private long open;

    Receipts(MemoryAccount memory) {
        this.memory = memory;
    }

    public boolean isEmpty() {
        return settled.isEmpty();
    }

    public long nextTag() {
        return settled.first();
    }

    /** Removes and returns the fate that goes with {@link #nextTag}. */
    public Receipt poll() {
        Receipt receipt = FATES[(int) settled.second()];
        settled.remove();
        memory.add(-Holdings.ENTRY_BYTES);
        return receipt;
    }

    boolean areAllSettled() {
        return open == 0;
    }

    void onTracked() {
        open++;
        memory.add(Holdings.ENTRY_BYTES);
    }

    @SuppressWarnings("EnumOrdinal") // Indexes a private table.
    void settle(long tag, Receipt receipt) {
        open--;
        settled.add(tag, receipt.ordinal());
    }

    /** Settles a started message, unless it is untracked or settled already. */
    void settle(SendStream stream, long number, Receipt receipt) {
        long tag = stream.tags.number(number, 0);
        if (stream.tags.remove(number) != null) {
            settle(tag, receipt);
        }
    }

    void trim() {
        settled.trim();
    }
}
