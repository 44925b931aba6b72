package dev.windlass.reliability.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BufferPoolTest {
    private static final int LIMIT_BYTES = 100_000;

    private final BufferPool<Buffer> pool = new BufferPool<>(Buffer::new, LIMIT_BYTES);
    private final MemoryAccount account = new MemoryAccount(Long.MAX_VALUE);

    private static final class Buffer implements BufferPool.Item {
        private final int capacity;

        Buffer(byte[] bytes) {
            capacity = bytes.length;
        }

        @Override
        public int capacity() {
            return capacity;
        }
    }

    @Property(tries = 20, seed = "1")
    void reusesWhatFitsUnderItsLimitAndChargesForWhatIsOut(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        BufferPool<Buffer> fresh = new BufferPool<>(Buffer::new, LIMIT_BYTES);
        MemoryAccount charged = new MemoryAccount(Long.MAX_VALUE);
        List<Buffer> out = new ArrayList<>();
        List<Buffer> spare = new ArrayList<>();
        for (int step = 0; step < 400; step++) {
            if (out.isEmpty() || random.nextBoolean()) {
                int size = Math.max(0, (random.nextInt(2, 4) << random.nextInt(16)) + random.nextInt(-2, 2));
                boolean reusable = spare.stream().anyMatch(each -> each.capacity() == capacityFor(size));
                Buffer buffer = fresh.take(size, charged);
                assertEquals(capacityFor(size), buffer.capacity());
                assertEquals(reusable, spare.remove(buffer));
                assertTrue(!out.contains(buffer) && out.add(buffer), "lent twice");
            } else {
                Buffer buffer = out.remove(random.nextInt(out.size()));
                fresh.give(buffer, charged);
                if (buffer.capacity() <= 65_536 && cost(spare) + cost(List.of(buffer)) <= LIMIT_BYTES) {
                    spare.add(buffer);
                }
            }
            assertEquals(cost(out), charged.bytes());
            assertEquals(spare.isEmpty(), fresh.isEmpty());
        }
    }

    @Example
    void trimKeepsOnlyWhatWasNeededSinceTheLastTrim() {
        Buffer small = pool.take(10, account);
        Buffer large = pool.take(1000, account);
        pool.give(small, account);
        pool.give(large, account);
        pool.trim();
        pool.give(pool.take(10, account), account);
        pool.trim();
        assertSame(small, pool.take(10, account));
        assertTrue(pool.isEmpty());
        assertNotSame(large, pool.take(1000, account));
    }

    private static int capacityFor(int size) {
        for (int power = 32; power <= 65_536; power *= 2) {
            if (size <= power) {
                return power > 32 && size <= power / 4 * 3 ? power / 4 * 3 : power;
            }
        }
        return size;
    }

    private static long cost(List<Buffer> buffers) {
        return buffers.stream()
                .mapToLong(buffer -> buffer.capacity() + (long) BufferPool.ITEM_OVERHEAD_BYTES)
                .sum();
    }
}
