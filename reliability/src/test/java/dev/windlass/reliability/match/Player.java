package dev.windlass.reliability.match;

import static dev.windlass.reliability.match.Dice.KIB;
import static dev.windlass.reliability.match.Dice.MILLI;
import static dev.windlass.reliability.match.Dice.SECOND;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.match.Sender.Call;
import dev.windlass.reliability.match.Tally.Feature;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The habits of the program at one end of a connection: what it sends, on which channels and how often. */
final class Player {
    private static final List<Delivery> DELIVERIES = List.of(Delivery.values());

    private final Match match;
    private final Side side;
    private final Dice dice;
    private final List<Channel> channels = new ArrayList<>();
    private final long tickNanos;
    private final double messagesPerTick;
    private final double trackedShare;
    private final double largeShare;
    private final double replyShare;
    private final int usualSize;
    private final int keys;
    /** A careless program ignores its send queue and the limits. */
    private final boolean careless;

    Player(Match match, Side side) {
        this.match = match;
        this.side = side;
        dice = side.dice;
        Plan plan = match.plan;
        double expiring = dice.chance(0.4) ? 0 : dice.upTo(0.7);
        for (int i = dice.chance(0.03) ? 300 : dice.scale(1, 12); i > 0; i--) {
            int id = dice.chance(0.5) ? (int) dice.oneOf(0, 1, 255) : dice.between(0, 255);
            Channel channel = Channel.of(id, dice.oneOf(DELIVERIES));
            if (dice.chance(0.3)) {
                channel = channel.withPriority((int) dice.oneOf(-1, 1, 2, Integer.MIN_VALUE, Integer.MAX_VALUE));
            }
            if (dice.chance(expiring)) {
                channel = channel.withExpiry(Duration.ofNanos(dice.chance(0.03) ? 1 : dice.scale(MILLI, 3 * SECOND)));
            }
            // A stream that comes up twice is sent on with two priorities or expiries by turns.
            channels.add(channel);
        }
        long ticks = dice.scale(4, Math.max(20, 400 / plan.clients()));
        tickNanos = plan.playNanos() / ticks;
        messagesPerTick = dice.chance(0.08) ? 0 : (double) plan.messages() / (double) (2L * plan.clients() * ticks);
        trackedShare = dice.chance(0.3) ? 0 : dice.upTo(0.6);
        largeShare = dice.chance(0.3) ? 0 : dice.upTo(plan.kind() == Plan.Kind.DOWNLOAD ? 0.05 : 0.01);
        replyShare = dice.chance(0.6) ? 0 : dice.upTo(0.3);
        usualSize = dice.scale(8, 200);
        keys = dice.scale(1, 2000);
        careless = dice.chance(0.15);
    }

    void start() {
        match.after(dice.chance(0.5) ? 0 : dice.between(0, tickNanos), this::tick);
    }

    private void tick() {
        if (match.healed || side.node.crashed) {
            return;
        }
        if (side.node.isActive()) {
            for (int n = (int) (dice.upTo(2 * messagesPerTick) + dice.upTo(1)); n > 0 && side.isOpen(); n--) {
                sendOne();
            }
            if (messagesPerTick > 0 && side.isOpen()) {
                sendBulk();
            }
            if (!side.isOpen()) {
                sendOne();
                return;
            }
            if (side.node.settings.manualFlush() || dice.chance(0.05)) {
                side.node.flush();
            }
        }
        match.after(tickNanos, this::tick);
    }

    private void sendBulk() {
        if (match.plan.kind() == Plan.Kind.GIANT && side.connected && match.bytesLeft > 64 * Dice.MIB) {
            send(Call.SEND_TRACKED, Channel.of(9, Delivery.RELIABLE_IN_ORDER), 64 * Dice.MIB);
        } else if (dice.chance(match.plan.kind() == Plan.Kind.DOWNLOAD ? 0.1 : 0.003)) {
            pour(dice.oneOf(channels));
        }
    }

    /** Sends until {@code trySend} says no, as a download does. */
    void pour(Channel channel) {
        int size = Math.min(side.sender.limit(channel), dice.scale(KIB, 128 * KIB));
        for (int i = 0; i < 400 && !match.healed && match.bytesLeft > size; i++) {
            if (send(Call.TRY_SEND, channel, size) == null) {
                return;
            }
        }
    }

    /** Runs inside a callback. */
    void react() {
        if (!match.healed && dice.chance(replyShare)) {
            match.tally.count(Feature.SEND_IN_CALLBACK);
            sendOne();
        }
    }

    private void sendOne() {
        Channel channel = dice.oneOf(channels);
        int size = drawSize(channel);
        Call call = dice.chance(trackedShare) ? Call.SEND_TRACKED : Call.SEND;
        if (channel.delivery() == Delivery.LATEST && dice.chance(0.7)) {
            call = Call.SEND_LATEST;
        }
        if (dice.chance(0.02) || (!careless && !side.sender.hasRoom(size))) {
            call = Call.TRY_SEND;
        }
        send(call, channel, size);
    }

    private Sent send(Call call, Channel channel, int size) {
        // The odd multiplier spreads the keys over all 64 bits, and keeps key 0.
        long key = call == Call.SEND_LATEST ? dice.between(0, keys - 1) * (keys % 2 == 0 ? 1 : 0x9E3779B97F4A7C15L) : 0;
        Sent sent = side.sender.send(call, channel, size, key);
        if (sent != null && size > usualSize) {
            match.bytesLeft -= size;
        }
        return sent;
    }

    private int drawSize(Channel channel) {
        int limit = side.sender.limit(channel);
        int size = dice.between(0, usualSize);
        if (dice.chance(largeShare) && match.bytesLeft > 0) {
            int most = (int) Math.min(limit + 1L, match.bytesLeft);
            size = switch (dice.between(0, 3)) {
                case 0 -> side.connection.maxUnfragmentedSize() * dice.between(1, 3) + dice.between(-2, 24);
                case 1 -> limit < match.bytesLeft ? limit + dice.between(-1, 1) : dice.scale(1, most);
                default -> dice.scale(Math.min(most, 200), most);
            };
        }
        return Math.max(0, careless || (side.connected && size == limit + 1) ? size : Math.min(size, limit));
    }
}
