package dev.windlass.reliability;

import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A first-in-first-out stream of messages, named by an id and a delivery. Immutable, and made on first use: the
 * receiver declares nothing.
 *
 * <pre>{@code
 * static final Channel CHAT = Channel.of(3, Delivery.RELIABLE_IN_ORDER).withPriority(1);
 * connection.send(CHAT, bytes);
 * }</pre>
 *
 * <p>Priority and expiry are the sender's business: they do not travel, and {@link #equals} ignores them.
 */
public final class Channel {
    private static final int IDS = 256;
    private static final Delivery[] DELIVERIES = Delivery.values();
    private static final Channel[] PLAIN = new Channel[IDS * DELIVERIES.length];

    static {
        Arrays.setAll(PLAIN, i -> new Channel(i % IDS, DELIVERIES[i / IDS], 0, Optional.empty()));
    }

    private final int id;
    private final Delivery delivery;
    private final int priority;
    private final Optional<Duration> expiry;

    private Channel(int id, Delivery delivery, int priority, Optional<Duration> expiry) {
        this.id = id;
        this.delivery = delivery;
        this.priority = priority;
        this.expiry = expiry;
    }

    /**
     * Returns the channel with this id and delivery.
     *
     * @throws IllegalArgumentException unless the id is 0 to 255
     */
    @SuppressWarnings("EnumOrdinal") // Indexes a private table.
    public static Channel of(int id, Delivery delivery) {
        if (id < 0 || id >= IDS) {
            throw new IllegalArgumentException("a channel id is 0 to 255, not " + id);
        }
        return PLAIN[Objects.requireNonNull(delivery, "delivery").ordinal() * IDS + id];
    }

    /**
     * Returns a copy with a priority. Higher goes first, the default is 0, and equal priorities share fairly. A stream
     * has the priority that was last sent with.
     */
    public Channel withPriority(int priority) {
        return new Channel(id, delivery, priority, expiry);
    }

    /**
     * Returns a copy whose messages the sender gives up on at this age; an ordered receiver skips them. Without it,
     * reliable messages never expire and unsent unreliable ones expire after one second.
     *
     * @throws IllegalArgumentException unless the expiry is positive
     */
    public Channel withExpiry(Duration expiry) {
        if (expiry.isNegative() || expiry.isZero()) {
            throw new IllegalArgumentException("an expiry must be positive, not " + expiry);
        }
        return new Channel(id, delivery, priority, Optional.of(expiry));
    }

    /** Returns the id, from 0 to 255. */
    public int id() {
        return id;
    }

    /** Returns what this channel's messages are promised. */
    public Delivery delivery() {
        return delivery;
    }

    /** Returns the priority; higher goes first. */
    public int priority() {
        return priority;
    }

    /** Returns the expiry, if one was set. */
    public Optional<Duration> expiry() {
        return expiry;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Channel channel && id == channel.id && delivery == channel.delivery;
    }

    @Override
    public int hashCode() {
        return delivery.name().hashCode() * 31 + id;
    }

    @Override
    public String toString() {
        return delivery + "/" + id;
    }
}
