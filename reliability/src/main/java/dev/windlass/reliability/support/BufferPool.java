package dev.windlass.reliability.support;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Reuses objects that each own a byte array, in sizes of 32, 48, 64, 96 and so on up to 64 KiB. Larger ones, and those
 * that do not fit under the pool's limit, are left to the garbage collector.
 */
public final class BufferPool<T extends BufferPool.Item> {
    /** What an item takes on the heap beside its bytes, roughly. */
    public static final int ITEM_OVERHEAD_BYTES = 128;

    private static final int SMALLEST_BYTES = 32;
    private static final int LARGEST_BYTES = 64 * 1024;
    private static final int CLASSES = classOf(LARGEST_BYTES) + 1;

    private final List<ArrayList<T>> spare = new ArrayList<>(CLASSES);
    private final int[] fewestSinceTrim = new int[CLASSES];
    private final Function<byte[], T> factory;
    private final long limitBytes;
    private long spareBytes;

    /** What a pool holds. */
    public interface Item {
        int capacity();
    }

    public BufferPool(Function<byte[], T> factory, long limitBytes) {
        this.factory = factory;
        this.limitBytes = limitBytes;
        for (int i = 0; i < CLASSES; i++) {
            spare.add(new ArrayList<>());
        }
    }

    /** Returns an item of at least this capacity, as its last user left it, and charges the account. */
    public T take(int sizeBytes, MemoryAccount account) {
        T item = sizeBytes > LARGEST_BYTES ? factory.apply(new byte[sizeBytes]) : takeClass(classOf(sizeBytes));
        account.add(cost(item));
        return item;
    }

    /** Returns what {@link #take} charges for this size. */
    public static long costOf(int sizeBytes) {
        return (long) (sizeBytes > LARGEST_BYTES ? sizeBytes : capacityOf(classOf(sizeBytes))) + ITEM_OVERHEAD_BYTES;
    }

    /** Takes an item back and credits the account. */
    public void give(T item, MemoryAccount account) {
        long cost = cost(item);
        account.add(-cost);
        if (item.capacity() <= LARGEST_BYTES && spareBytes + cost <= limitBytes) {
            spareBytes += cost;
            spare.get(classOf(item.capacity())).add(item);
        }
    }

    public boolean isEmpty() {
        return spareBytes == 0;
    }

    /** Lets go of the items that nobody needed since the last call. */
    public void trim() {
        for (int i = 0; i < CLASSES; i++) {
            ArrayList<T> items = spare.get(i);
            for (int unused = fewestSinceTrim[i]; unused > 0; unused--) {
                spareBytes -= cost(items.remove(items.size() - 1));
            }
            if (items.isEmpty()) {
                items.trimToSize();
            }
            fewestSinceTrim[i] = items.size();
        }
    }

    private T takeClass(int sizeClass) {
        ArrayList<T> items = spare.get(sizeClass);
        if (items.isEmpty()) {
            return factory.apply(new byte[capacityOf(sizeClass)]);
        }
        T item = items.remove(items.size() - 1);
        fewestSinceTrim[sizeClass] = Math.min(fewestSinceTrim[sizeClass], items.size());
        spareBytes -= cost(item);
        return item;
    }

    private static long cost(Item item) {
        return (long) item.capacity() + ITEM_OVERHEAD_BYTES;
    }

    private static int capacityOf(int sizeClass) {
        return (sizeClass % 2 == 0 ? 32 : 48) << (sizeClass / 2);
    }

    private static int classOf(int sizeBytes) {
        if (sizeBytes <= SMALLEST_BYTES) {
            return 0;
        }
        int last = sizeBytes - 1;
        int power = 31 - Integer.numberOfLeadingZeros(last);
        return 2 * (power - 5) + ((last >> (power - 1)) & 1) + 1;
    }
}
