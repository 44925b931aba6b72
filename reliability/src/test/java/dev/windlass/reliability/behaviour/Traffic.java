package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.IN_ORDER;
import static dev.windlass.reliability.Delivery.LATEST;
import static dev.windlass.reliability.Delivery.RELIABLE;
import static dev.windlass.reliability.Delivery.RELIABLE_IN_ORDER;
import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Payloads.KIB;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Message;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;

/** Numbered messages in every mode, one way over a connection, and a check of each mode's promise. */
final class Traffic {
    private static final int UNRELIABLE_LIMIT = 64 * KIB;

    private final Connection from;
    private final SplittableRandom random;
    private final Map<Channel, Lane> lanes = new LinkedHashMap<>();
    private volatile AssertionError broken;

    private final class Lane {
        final Channel channel;
        final int limitBytes;
        final Queue<Integer> edges = new ArrayDeque<>();
        final List<Integer> sizes = new ArrayList<>();
        final BitSet heard = new BitSet();
        /** By size, those too short for a number that were sent and not yet heard. */
        final int[] tinyOwed = new int[Integer.BYTES];

        int count;
        int newest = -1;

        Lane(Channel channel, int limitBytes) {
            this.channel = channel;
            this.limitBytes = limitBytes;
            int whole = from.maxUnfragmentedSize();
            edges.addAll(List.of(0, 1, 3, 4, whole - 1, whole, whole + 1, 2 * whole, limitBytes));
        }

        boolean isReliable() {
            return channel.delivery() == RELIABLE || channel.delivery() == RELIABLE_IN_ORDER;
        }

        void sendNext() {
            if (edges.isEmpty()) {
                int roll = random.nextInt(1000);
                edges.add(random.nextInt(1 + (roll == 0 ? Math.min(limitBytes, 200 * KIB) : roll < 300 ? 3000 : 200)));
            }
            int size = edges.remove();
            byte[] payload = numbered(sizes.size(), size);
            sizes.add(size);
            if (size < Integer.BYTES) {
                tinyOwed[size]++;
            }
            assertTrue(from.send(channel, payload), "the connection closed");
        }

        void check(ByteBuffer payload) {
            int number = Payloads.verify(payload);
            int size = payload.remaining();
            if (number < 0) {
                assertTrue(tinyOwed[size]-- > 0, "a duplicate");
            } else {
                assertEquals(sizes.get(number), size);
                assertFalse(heard.get(number), "a duplicate");
                assertTrue(
                        number > newest || channel.delivery() == UNRELIABLE || channel.delivery() == RELIABLE, "order");
                heard.set(number);
                newest = number;
            }
            if (channel.delivery() == RELIABLE_IN_ORDER) {
                assertEquals(sizes.get(count), size, "order");
                assertTrue(number < 0 || number == count, "order");
            }
            count++;
        }
    }

    Traffic(Connection from, Node to, int reliableLimitBytes, long seed) {
        this.from = from;
        random = new SplittableRandom(seed);
        for (Delivery delivery : Delivery.values()) {
            boolean small = delivery == UNRELIABLE || delivery == IN_ORDER || delivery == LATEST;
            Channel channel = Channel.of(random.nextInt(256), delivery);
            lanes.put(channel, new Lane(channel, small ? UNRELIABLE_LIMIT : reliableLimitBytes));
        }
        to.whenMessage = (connection, message) -> check(message);
    }

    /** Queues a few more messages on each channel whose backlog is small. */
    synchronized void offer() {
        rethrow();
        for (Lane lane : lanes.values()) {
            for (int i = 0; i < 4 && from.queuedBytes(lane.channel) < 64 * KIB; i++) {
                lane.sendNext();
            }
        }
    }

    /** Returns whether every mode has delivered this many. */
    synchronized boolean hasDelivered(int count) {
        return lanes.values().stream().allMatch(lane -> lane.count >= count);
    }

    /** Returns whether every reliable message has arrived. */
    synchronized boolean isComplete() {
        rethrow();
        return lanes.values().stream().allMatch(lane -> !lane.isReliable() || lane.count == lane.sizes.size());
    }

    private synchronized void check(Message message) {
        try {
            lanes.get(message.channel()).check(message.payload());
        } catch (AssertionError e) {
            broken = new AssertionError(message.channel() + ": " + e.getMessage(), e);
        }
    }

    private void rethrow() {
        if (broken != null) {
            throw broken;
        }
    }
}
