package dev.windlass.reliability.wire;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Delivery;

/** A stream's name on the wire: its kind times 256, plus its channel id. */
public final class StreamId {
    /** Carries one reliable message each way: the client's join payload, and the server's acceptance. */
    public static final int JOIN = 5 << 8;

    private static final int UNRELIABLE = 0;
    private static final int IN_ORDER = 1;
    private static final int RELIABLE = 2;
    private static final int RELIABLE_IN_ORDER = 3;
    private static final int LATEST = 4;
    private static final Delivery[] DELIVERY_OF_KIND = {
        Delivery.UNRELIABLE, Delivery.IN_ORDER, Delivery.RELIABLE, Delivery.RELIABLE_IN_ORDER, Delivery.LATEST
    };

    private StreamId() {}

    public static int of(Channel channel) {
        int kind = 0;
        while (DELIVERY_OF_KIND[kind] != channel.delivery()) {
            kind++;
        }
        return kind << 8 | channel.id();
    }

    /** Returns the channel of any stream but {@link #JOIN}. */
    public static Channel toChannel(int stream) {
        return Channel.of(stream & 0xFF, DELIVERY_OF_KIND[stream >> 8]);
    }

    /** Returns the stream if there is such a one. */
    public static int checked(int stream) {
        if (stream > JOIN) {
            throw new ProtocolViolation("there is no stream " + stream);
        }
        return stream;
    }

    public static boolean isReliable(int stream) {
        return stream >> 8 >= RELIABLE;
    }

    public static boolean isOrdered(int stream) {
        return stream >> 8 == IN_ORDER || stream >> 8 == RELIABLE_IN_ORDER;
    }

    public static boolean isLatest(int stream) {
        return stream >> 8 == LATEST;
    }

    static boolean isPlainUnreliable(int stream) {
        return stream >> 8 == UNRELIABLE;
    }
}
