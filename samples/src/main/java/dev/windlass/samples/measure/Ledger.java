package dev.windlass.samples.measure;

import dev.windlass.reliability.Delivery;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Numbers the messages of one stream, and books what arrives against what was sent. It trusts nothing but its own
 * records, so it can tell when a delivery mode breaks its promise. Safe from any thread.
 */
public final class Ledger {
    private static final long NOT_ARRIVED = -1;

    private final Delivery delivery;
    private final IntFunction<byte[]> body;
    private long[] sentAtNanos = new long[64];
    private long[] delayNanos = new long[64];
    private int sent;
    private int delivered;
    private int newest = -1;
    private long duplicates;
    private long outOfOrder;
    private long altered;

    /** Starts an empty ledger. The function gives what follows a message's four-byte number, the same every time. */
    public Ledger(Delivery delivery, IntFunction<byte[]> body) {
        this.delivery = delivery;
        this.body = body;
    }

    /** Books the next message as sent, and returns its payload. */
    public synchronized byte[] next(long nowNanos) {
        if (sent == sentAtNanos.length) {
            sentAtNanos = Arrays.copyOf(sentAtNanos, sent * 2);
            delayNanos = Arrays.copyOf(delayNanos, sent * 2);
        }
        sentAtNanos[sent] = nowNanos;
        delayNanos[sent] = NOT_ARRIVED;
        return payload(sent++);
    }

    /** Books whatever arrived. */
    public synchronized void onArrival(byte[] payload, long nowNanos) {
        int number =
                payload.length < Integer.BYTES ? -1 : ByteBuffer.wrap(payload).getInt();
        if (number < 0 || number >= sent || !Arrays.equals(payload, payload(number))) {
            altered++;
        } else if (delayNanos[number] != NOT_ARRIVED) {
            duplicates++;
        } else {
            delayNanos[number] = Math.max(0, nowNanos - sentAtNanos[number]);
            delivered++;
            outOfOrder += number < newest ? 1 : 0;
            newest = Math.max(newest, number);
        }
    }

    /** Returns how many messages were sent. */
    public synchronized int sent() {
        return sent;
    }

    /** Returns how many of them have arrived. */
    public synchronized int delivered() {
        return delivered;
    }

    /** Returns the highest number that has arrived, or -1. */
    public synchronized int newest() {
        return newest;
    }

    /** Returns whether all that the mode promises to deliver has arrived. */
    public synchronized boolean isSettled() {
        return switch (delivery) {
            case UNRELIABLE, IN_ORDER -> true;
            case RELIABLE, RELIABLE_IN_ORDER -> delivered == sent;
            case LATEST -> newest == sent - 1;
        };
    }

    /** Returns the figures so far, judged as if the stream had ended. */
    public synchronized Summary summary() {
        return summary(0);
    }

    /** Like {@link #summary()}, but this many first messages are left out of the delay figures, and of nothing else. */
    public synchronized Summary summary(int warmUp) {
        Delays delays = new Delays(millis(0), Math.min(warmUp, sent));
        return new Summary(sent, delivered, duplicates, outOfOrder, altered, delays, brokenPromises());
    }

    /** Returns the delays of the messages from this number on. */
    public synchronized Delays delays(int from) {
        return new Delays(millis(from), 0);
    }

    private double[] millis(int from) {
        return Arrays.stream(delayNanos, from, sent)
                .mapToDouble(nanos -> nanos == NOT_ARRIVED ? Double.NaN : nanos / 1e6)
                .toArray();
    }

    private List<String> brokenPromises() {
        List<String> broken = new ArrayList<>();
        if (altered > 0) {
            broken.add(altered + " arrived altered or were never sent");
        }
        if (duplicates > 0) {
            broken.add(duplicates + " arrived twice");
        }
        if (outOfOrder > 0 && delivery != Delivery.UNRELIABLE && delivery != Delivery.RELIABLE) {
            broken.add(outOfOrder + " arrived after a newer one");
        }
        if (!isSettled()) {
            broken.add(
                    delivery == Delivery.LATEST
                            ? "the last value never arrived"
                            : (sent - delivered) + " of " + sent + " never arrived");
        }
        return List.copyOf(broken);
    }

    private byte[] payload(int number) {
        byte[] rest = body.apply(number);
        return ByteBuffer.allocate(Integer.BYTES + rest.length)
                .putInt(number)
                .put(rest)
                .array();
    }
}
