package dev.windlass.benchmarks.micro;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.wire.AckFrame;
import dev.windlass.reliability.wire.MessageFrame;
import dev.windlass.reliability.wire.StreamId;
import dev.windlass.reliability.wire.WireReader;
import dev.windlass.reliability.wire.WireWriter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One frame of a packet full of 32 B messages, and an ack with three ranges. */
@State(Scope.Thread)
public class Frames {
    private static final int PACKET_BYTES = 1200;
    private static final int MESSAGES = 32;

    private final int stream = StreamId.of(Channel.of(0, Delivery.RELIABLE_IN_ORDER));
    private final byte[] payload = new byte[32];
    private final WireWriter out = new WireWriter(PACKET_BYTES);
    private final MessageFrame message = new MessageFrame();
    private final AckFrame ack = new AckFrame();
    private final byte[] messagePacket;
    private final byte[] ackPacket;
    private final WireReader messagesIn;
    private final WireReader ackIn;
    private long number = 1_000_000;

    public Frames() {
        messagePacket = writeMessages().toByteArray();
        ackPacket = writeAck().toByteArray();
        messagesIn = new WireReader(messagePacket);
        ackIn = new WireReader(ackPacket);
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public final WireWriter writeMessages() {
        out.reset(PACKET_BYTES);
        message.beginPacket();
        for (int i = 0; i < MESSAGES; i++) {
            message.describe(stream, number++, 0, false, payload.length);
            message.write(out, payload, 0, payload.length);
        }
        return out;
    }

    @Benchmark
    @OperationsPerInvocation(MESSAGES)
    public long readMessages() {
        long sum = 0;
        message.beginPacket();
        for (messagesIn.reset(0, messagePacket.length); messagesIn.hasMore(); ) {
            message.read(messagesIn.readByte(), messagesIn);
            sum += message.number() + message.dataPosition();
        }
        return sum;
    }

    @Benchmark
    public final WireWriter writeAck() {
        long newest = number++;
        out.reset(PACKET_BYTES);
        ack.begin(2_000_000, newest << 20, 0);
        ack.addRange(newest - 10, newest);
        ack.addRange(newest - 40, newest - 12);
        ack.addRange(newest - 300, newest - 43);
        ack.write(out);
        return out;
    }

    @Benchmark
    public long readAck() {
        ack.read(ackIn.reset(0, ackPacket.length).readByte(), ackIn);
        return ack.low(ack.ranges() - 1);
    }
}
