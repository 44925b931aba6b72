package dev.windlass.reliability.soak;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.ConnectionState;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Disconnect;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** One end of a connection, and the streams that it sends. A channel's id is its stream's index. */
final class End {
    static final int LARGEST_BYTES = 1 << 20;
    private static final int TICKS_PER_LARGE_MESSAGE = 2_000;

    final List<Stream> streams = new ArrayList<>();
    final Stream large;
    End peer;
    Connection connection;
    Disconnect disconnect;

    End(int lifeTicks) {
        for (Delivery delivery : Delivery.values()) {
            streams.add(new Stream(Channel.of(streams.size(), delivery), lifeTicks));
        }
        large = new Stream(
                Channel.of(streams.size(), Delivery.RELIABLE_IN_ORDER).withPriority(-1), lifeTicks);
        streams.add(large);
    }

    boolean isConnected() {
        return connection != null && connection.state() == ConnectionState.CONNECTED;
    }

    void sendOneTick(boolean withLarge, SplittableRandom random) {
        if (!isConnected()) {
            return;
        }
        for (Stream stream : streams) {
            if (stream != large) {
                // One in a hundred may need several datagrams, so that lossy modes leave partial messages behind.
                int boundBytes = random.nextInt(100) == 0 ? 4_000 : 100;
                stream.send(connection, random.nextInt(Stream.HEADER_BYTES, boundBytes), random);
            } else if (withLarge && random.nextInt(TICKS_PER_LARGE_MESSAGE) == 0 && stream.isSettled()) {
                stream.send(connection, random.nextInt(64 << 10, LARGEST_BYTES + 1), random);
            }
        }
    }

    boolean isSettled() {
        return streams.stream().allMatch(Stream::isSettled);
    }
}
