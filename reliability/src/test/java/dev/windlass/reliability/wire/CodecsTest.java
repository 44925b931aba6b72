package dev.windlass.reliability.wire;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.core.PacketHeader;
import dev.windlass.reliability.rogue.Bytes;
import dev.windlass.reliability.rogue.Frames;
import dev.windlass.reliability.rogue.Packets;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The codecs against the tests' own encoder. Every frame also has to be refused wherever it is cut. */
class CodecsTest {
    private static final int TRIES = 200;

    @Property(tries = TRIES, seed = "1")
    void varintsOfEveryWidthSurvive(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long value = random.nextLong() >>> random.nextInt(64);
        byte[] bytes = written(out -> out.writeVarint(value));
        assertArrayEquals(new Bytes().varint(value).toArray(), bytes);
        assertEquals(bytes.length, WireWriter.varintSize(value));
        assertReads(bytes, in -> assertEquals(value, in.readWideVarint()));
        if (value >>> 62 == 0) {
            assertEquals(value, new WireReader(bytes).readVarint());
        } else {
            assertThrows(ProtocolViolation.class, () -> new WireReader(bytes).readVarint());
        }
    }

    @Property
    void aVarintsTenthByteHoldsOneBit(@ForAll @IntRange(min = 2, max = 255) int tenth) {
        byte[] bytes = new byte[11];
        Arrays.fill(bytes, 0, 9, (byte) 0x80);
        bytes[9] = (byte) tenth;
        assertThrows(ProtocolViolation.class, () -> new WireReader(bytes).readWideVarint());
    }

    @Property(tries = TRIES, seed = "2")
    void acksKeepTheirRangesAndTiming(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long[] further = new long[2 * Math.max(0, random.nextInt(-16, 32))];
        Arrays.setAll(further, i -> number(random, 30));
        long first = random.nextBoolean() ? random.nextInt(40) : number(random, 40);
        long largest = first + Arrays.stream(further).sum() + further.length + number(random, 60);
        long delay = number(random, 30);
        long clockNanos = random.nextLong();
        int backlog = (int) number(random, 17);
        long pollGap = random.nextBoolean() ? 0 : number(random, 7);
        int stamp = (int) (clockNanos >> 18) & 0xFFFF;

        AckFrame sent = new AckFrame();
        sent.begin(delay << 14, clockNanos, backlog);
        sent.setPollGap(pollGap * 1_000_000);
        sent.addRange(largest - first, largest);
        for (int i = 0; i < further.length; i += 2) {
            long high = sent.low(i / 2) - further[i] - 2;
            sent.addRange(high - further[i + 1], high);
        }
        byte[] bytes = written(sent::write);
        assertArrayEquals(Frames.ack(largest, first, delay, stamp, backlog, pollGap, further), bytes);
        assertTrue(bytes.length < 400);

        AckFrame got = new AckFrame();
        assertReads(bytes, in -> got.read(in.readByte(), in));
        assertEquals(
                List.of(sent.ranges(), delay << 14, stamp, backlog),
                List.of(got.ranges(), got.delayNanos(), got.stamp(), got.backlogUnits()));
        assertEquals(pollGap * 1_000_000, got.pollGapNanos());
        for (int i = 0; i < sent.ranges(); i++) {
            assertEquals(List.of(sent.low(i), sent.high(i)), List.of(got.low(i), got.high(i)));
            assertTrue(got.contains(sent.low(i)) && got.contains(sent.high(i)));
            assertFalse(got.contains(sent.low(i) - 1) || got.contains(sent.high(i) + 1));
        }
    }

    @Property(tries = TRIES, seed = "3")
    void aPacketOfMessagesReadsBackAndEachOverheadIsExact(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        MessageFrame writer = new MessageFrame();
        MessageFrame reader = new MessageFrame();
        int stream = 0;
        long number = 0;
        for (int i = 0; i < 12; i++) {
            if (random.nextInt(3) == 0) {
                stream = random.nextInt(5) << 8 | (int) number(random, 8);
                number = number(random, 55);
            }
            number = Math.max(0, number + random.nextInt(-1, 3));
            long key = stream >> 8 == 4 ? random.nextLong() >> random.nextInt(64) : 0;
            boolean tracked = random.nextBoolean();
            byte[] payload = new byte[(int) number(random, 9)];
            random.nextBytes(payload);
            boolean whole = payload.length < 2 || random.nextBoolean();
            int length = whole ? payload.length : random.nextInt(1, payload.length);
            int offset = random.nextInt(payload.length - length + 1);
            byte[] part = Arrays.copyOfRange(payload, offset, offset + length);

            writer.describe(stream, number, key, tracked, payload.length);
            int overhead = writer.overhead(offset, length);
            byte[] bytes = written(out -> writer.write(out, payload, offset, length));
            assertEquals(bytes.length, overhead + length);
            assertTrue(!whole || overhead <= MessageFrame.MAX_WHOLE_OVERHEAD_BYTES);
            byte[] full = whole
                    ? Frames.message(stream, number, key, tracked, part)
                    : Frames.fragment(stream, number, key, tracked, payload.length, offset, part);
            assertTrue(Arrays.equals(full, bytes) || ((bytes[0] & 0xFC) == 0x10 && bytes.length < full.length));

            assertReads(
                    bytes,
                    in -> reader.read(in.readByte(), in),
                    full,
                    in -> new MessageFrame().read(in.readByte(), in));
            boolean numbered = stream >> 8 != 0 || tracked || !whole;
            assertEquals(
                    List.of(stream, numbered ? number : 0, key, tracked),
                    List.of(reader.stream(), reader.number(), reader.key(), reader.isTracked()));
            assertEquals(List.of(payload.length, offset), List.of(reader.size(), reader.offset()));
            assertArrayEquals(
                    part, Arrays.copyOfRange(bytes, reader.dataPosition(), reader.dataPosition() + reader.length()));
        }
    }

    @Property(tries = TRIES, seed = "4")
    void floorsAndReceiptsSurviveWithinTheirStatedSizes(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int stream = random.nextInt(0x200, 0x500);
        long number = number(random, 62);
        int count = random.nextInt(1, ReceiptFrame.MAX_COUNT + 1);
        int fate = random.nextInt(3);

        byte[] bytes = written(out -> FloorFrame.write(out, stream, number));
        assertArrayEquals(Frames.floor(stream, number), bytes);
        assertTrue(bytes.length <= FloorFrame.MAX_BYTES);
        FloorFrame floor = new FloorFrame();
        assertReads(Arrays.copyOfRange(bytes, 1, bytes.length), floor::read);
        assertEquals(List.of(stream, number), List.of(floor.stream(), floor.floor()));

        bytes = written(out -> ReceiptFrame.write(out, stream, number, count, fate));
        assertArrayEquals(Frames.receipt(stream, number, count - 1, fate), bytes);
        assertTrue(bytes.length <= ReceiptFrame.MAX_BYTES);
        ReceiptFrame receipt = new ReceiptFrame();
        assertReads(Arrays.copyOfRange(bytes, 1, bytes.length), receipt::read);
        assertEquals(
                List.of(
                        stream,
                        number,
                        count,
                        List.of("DELIVERED", "SUPERSEDED", "UNCONFIRMED").get(fate)),
                List.of(
                        receipt.stream(),
                        receipt.first(),
                        receipt.count(),
                        receipt.receipt().name()));
    }

    @Property(tries = TRIES, seed = "5")
    void clearPacketsSurviveAndAnyFlippedBitIsCaught(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int type = List.of(1, 2, 3, 4, 6, 7).get(random.nextInt(6));
        int id = random.nextInt();
        int index = random.nextInt(16);
        byte[] content = new byte[random.nextInt(400)];
        random.nextBytes(content);
        WireWriter body = ClearPacket.newBody();
        body.writeBlock(content);
        byte[] datagram = ClearPacket.write(type, id, index, body);
        assertArrayEquals(Packets.clear(type, id, index, body.toByteArray()), datagram);
        assertArrayEquals(content, bodyOf(datagram).readBlock(400, "the content"));
        datagram[random.nextInt(datagram.length)] ^= (byte) (1 << random.nextInt(8));
        assertThrows(ProtocolViolation.class, () -> bodyOf(datagram));
    }

    private static WireReader bodyOf(byte[] datagram) {
        PacketHeader header = new PacketHeader();
        header.wrap(ByteBuffer.wrap(datagram));
        return ClearPacket.read(header, datagram, datagram.length);
    }

    private static void assertReads(byte[] bytes, Consumer<WireReader> read) {
        assertReads(bytes, read, bytes, read);
    }

    private static void assertReads(
            byte[] bytes, Consumer<WireReader> read, byte[] toCut, Consumer<WireReader> readCut) {
        for (int end = 0; end < toCut.length; end += end < 24 ? 1 : Math.max(1, (toCut.length - end) / 2)) {
            WireReader cut = new WireReader(toCut).reset(0, end);
            assertThrows(ProtocolViolation.class, () -> readCut.accept(cut));
        }
        WireReader in = new WireReader(bytes);
        read.accept(in);
        assertFalse(in.hasMore());
    }

    private static byte[] written(Consumer<WireWriter> write) {
        WireWriter out = new WireWriter(1024);
        write.accept(out);
        return out.toByteArray();
    }

    /** Returns a number of up to this many bits, each width as likely as another. */
    private static long number(SplittableRandom random, int mostBits) {
        return random.nextLong(1L << random.nextInt(mostBits + 1));
    }
}
