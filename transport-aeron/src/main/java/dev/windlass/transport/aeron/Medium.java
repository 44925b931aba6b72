package dev.windlass.transport.aeron;

import io.aeron.Image;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * How peers are named and reached: over UDP or shared memory. Both use Aeron's response channels. A client publishes
 * requests to the server, and the server opens one publication of responses for each client that it hears.
 */
interface Medium {
    int LARGEST_MTU = 65_504;

    /** An Aeron channel and stream. */
    record Route(String channel, int streamId) {
        /** Returns the route with a parameter that ties it to its other direction. */
        Route pairedWith(Object id) {
            return new Route(channel + "|response-correlation-id=" + id, streamId);
        }
    }

    /** Returns the one address under which a dialled server is known. Any thread may call it. */
    InetSocketAddress asServer(InetSocketAddress address) throws IOException;

    SocketAddress clientOf(Image requests);

    Route requestsFromClients();

    Route responsesToClient(int clientTermLength);

    /** Returns a publication to nobody that keeps the response port bound between clients, if there is a port. */
    @Nullable
    Route portHolder();

    Route requestsTo(InetSocketAddress server);

    Route responsesFrom(InetSocketAddress server);

    /** Returns the length of a frame that holds the largest datagram, which Aeron then never fragments. */
    static int mtu(Settings settings, int maxDatagramSize) throws IOException {
        int largestMtu = Math.min(LARGEST_MTU, FrameDescriptor.computeMaxMessageLength(settings.termLength()));
        int largest = largestMtu - DataHeaderFlyweight.HEADER_LENGTH;
        if (maxDatagramSize > largest) {
            throw new IOException("the aeron transport carries datagrams of at most " + largest + " bytes, not "
                    + maxDatagramSize + ": lower maxDatagramSize"
                    + (largestMtu < LARGEST_MTU ? ", or raise " + Settings.TERM_LENGTH : ""));
        }
        return BitUtil.align(maxDatagramSize + DataHeaderFlyweight.HEADER_LENGTH, FrameDescriptor.FRAME_ALIGNMENT);
    }
}
