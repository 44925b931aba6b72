package dev.windlass.reliability.support;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Each collection against one of the JDK's. Runs alternate between filling and draining, to cross every resize. */
class CollectionsTest {
    private static final int STEPS = 2000;

    private static final class Timer extends DeadlineHeap.Node {}

    @Property(tries = 30, seed = "1")
    void longMapBehavesLikeATreeMap(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        LongMap<Long> map = new LongMap<>();
        TreeMap<Long, Long> model = new TreeMap<>();
        int shift = random.nextInt(58);
        for (int step = 0; step < STEPS; step++) {
            long key = random.nextLong(-64, 64) << shift;
            if (fills(step, random)) {
                long value = random.nextLong();
                map.put(key, value, ~value);
                model.put(key, value);
            } else {
                assertEquals(model.remove(key), map.remove(key));
            }
            long probe = random.nextLong(-64, 64) << shift;
            assertEquals(model.get(probe), map.get(probe));
            assertEquals(model.containsKey(probe) ? ~model.get(probe) : 5, map.number(probe, 5));
            assertEquals(model.size(), map.size());
            if (step % 50 == 0) {
                map.trim();
                assertArrayEquals(model.keySet().stream().mapToLong(k -> k).toArray(), map.sortedKeys());
                assertTrue(map.capacity() <= Math.max(32, 8 * map.size()), "trim kept the room");
            }
        }
    }

    @Property(tries = 30, seed = "2")
    void pairQueueBehavesLikeADeque(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        PairQueue queue = new PairQueue();
        ArrayDeque<List<Long>> model = new ArrayDeque<>();
        for (int step = 0; step < STEPS; step++) {
            if (fills(step, random)) {
                List<Long> pair = List.of(random.nextLong(), random.nextLong());
                queue.add(pair.get(0), pair.get(1));
                model.add(pair);
            } else if (!model.isEmpty()) {
                assertEquals(model.remove(), List.of(queue.first(), queue.second()));
                queue.remove();
            }
            if (random.nextInt(1000) == 0) {
                queue.clear();
                model.clear();
            } else if (random.nextInt(10) == 0) {
                queue.trim();
            }
            assertEquals(model.size(), queue.size());
            assertEquals(model.isEmpty(), queue.isEmpty());
        }
    }

    @Property(tries = 30, seed = "3")
    void deadlineHeapAlwaysYieldsTheEarliest(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        DeadlineHeap<Timer> heap = new DeadlineHeap<>();
        Map<Timer, Long> model = new HashMap<>();
        List<Timer> timers = Stream.generate(Timer::new).limit(40).toList();
        for (int step = 0; step < STEPS; step++) {
            Timer timer = timers.get(random.nextInt(timers.size()));
            long time = random.nextLong(100);
            if (fills(step, random)) {
                long deadline = time == 0 ? DeadlineHeap.NEVER : time;
                heap.schedule(timer, deadline);
                model.put(timer, deadline);
            } else if (random.nextBoolean()) {
                heap.remove(timer);
                model.remove(timer);
            } else if (earliest(model) <= time) {
                assertEquals(earliest(model), model.remove(heap.pollDue(time)));
            } else {
                assertNull(heap.pollDue(time));
            }
            heap.trim();
            assertEquals(earliest(model), heap.nextDeadlineNanos());
        }
    }

    private static long earliest(Map<Timer, Long> model) {
        return model.isEmpty() ? DeadlineHeap.NEVER : Collections.min(model.values());
    }

    private static boolean fills(int step, SplittableRandom random) {
        return random.nextInt(100) < (step / 250 % 4 == 0 ? 90 : step / 250 % 4 == 1 ? 50 : 3);
    }
}
