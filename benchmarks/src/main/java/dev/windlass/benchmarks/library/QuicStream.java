package dev.windlass.benchmarks.library;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Length-prefixed messages on one QUIC stream. All that is queued between two polls goes in one write. */
final class QuicStream extends ByteToMessageDecoder {
    private static final int BATCH_BYTES = 66 * 1024;

    private final int index;
    private final Channel channel;
    private final Inbox inbox;
    private final Consumer<IOException> onFailure;
    private @Nullable ByteBuf batch;
    private ChannelFuture lastWrite;

    QuicStream(int index, Channel channel, Inbox inbox, Consumer<IOException> onFailure) {
        this.index = index;
        this.channel = channel;
        this.inbox = inbox;
        this.onFailure = onFailure;
        lastWrite = channel.newSucceededFuture();
    }

    boolean trySend(byte[] message) {
        if (batch == null) {
            // A lone message is the common case off the throughput runs, and small buffers are the cheapest.
            batch = channel.alloc().directBuffer(Short.BYTES + message.length);
        } else if (batch.writerIndex() >= BATCH_BYTES) {
            return false;
        } else if (batch.capacity() < BATCH_BYTES) {
            batch.ensureWritable(BATCH_BYTES);
        }
        batch.writeShort(message.length).writeBytes(message);
        return true;
    }

    /** Writes the batch once QUIC has taken the one before, which is the back-pressure. */
    void flush() {
        ByteBuf full = batch;
        if (full != null && lastWrite.isDone()) {
            batch = null;
            lastWrite = channel.writeAndFlush(full);
        }
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        int at = in.readerIndex();
        while (in.writerIndex() - at >= Short.BYTES) {
            int size = in.getUnsignedShort(at);
            int start = at + Short.BYTES;
            if (in.writerIndex() - start < size) {
                break;
            }
            if (size > 0) {
                inbox.onMessage(index, size, in.getLong(start), in.getLong(start + Messages.STAMP_OFFSET));
            }
            at = start + size;
        }
        in.readerIndex(at);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) throws Exception {
        // A reply written now shares its datagram with the ack.
        flush();
        super.channelReadComplete(context);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        onFailure.accept(new IOException("disconnected: stream closed"));
        super.channelInactive(context);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        onFailure.accept(new IOException(cause));
    }
}
