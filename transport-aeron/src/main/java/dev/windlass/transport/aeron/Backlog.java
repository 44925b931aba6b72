package dev.windlass.transport.aeron;

import io.aeron.driver.media.UdpChannelTransport;
import io.aeron.logbuffer.FrameDescriptor;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.agrona.BitUtil;
import org.agrona.BufferUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Reads on from a socket that all clients share. Aeron takes one datagram from a socket and then visits every session,
 * so with many clients their heartbeats alone would outrun it, and they would time out.
 */
final class Backlog {
    private static final int BATCH = 64;

    private final UdpChannelTransport socket;
    private final ByteBuffer bytes = BufferUtil.allocateDirectAligned(Medium.LARGEST_MTU, BitUtil.CACHE_LINE_LENGTH);

    /** Holds each frame while it is handled. */
    final UnsafeBuffer frame = new UnsafeBuffer(bytes);

    interface Handler {
        void onFrame(int type, int length, InetSocketAddress source);
    }

    Backlog(UdpChannelTransport socket) {
        this.socket = socket;
    }

    void drain(Handler handler) {
        for (int i = 0; i < BATCH; i++) {
            InetSocketAddress source = socket.receive(bytes);
            if (source == null) {
                return;
            }
            if (socket.isValidFrame(frame, bytes.position())) {
                handler.onFrame(FrameDescriptor.frameType(frame, 0), bytes.position(), source);
            }
        }
    }
}
