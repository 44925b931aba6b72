package dev.windlass.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class AllocationTest {
    private static final int PACKETS = 100_000;

    private final ByteBuffer buffer = ByteBuffer.allocate(PacketHeader.MAX_LENGTH);
    private final PacketHeader header = new PacketHeader();
    private final SlidingWindow window = new SlidingWindow(1024);
    private final DuplicateChecker checker = new DuplicateChecker();

    @Test
    void aPacketAllocatesNothing() throws ReflectiveOperationException {
        pass(0);
        allocatedBytes();
        long before = allocatedBytes();
        int accepted = 0;
        for (int id = 2; id < PACKETS + 2; id++) {
            accepted += pass(id % 8 < 2 ? id ^ 1 : id) ? 1 : 0;
        }
        long allocated = allocatedBytes() - before;
        assertEquals(PACKETS, accepted);
        assertTrue(before > 0 && allocated < PACKETS / 4, allocated + " bytes for " + PACKETS + " packets");
    }

    private boolean pass(long id) {
        PacketHeader.write(buffer.clear(), 1, 2, id, WrappingIds.bytesNeeded(id, -1));
        return header.wrap(buffer.flip())
                && !window.record(header.packetId(window.newest())).isDuplicate()
                && !checker.isDuplicate((int) header.truncatedPacketId());
    }

    // By reflection, because the module under test reads java.base alone.
    private static long allocatedBytes() throws ReflectiveOperationException {
        Object threads = Class.forName("java.lang.management.ManagementFactory")
                .getMethod("getThreadMXBean")
                .invoke(null);
        return (long) Class.forName("com.sun.management.ThreadMXBean")
                .getMethod("getCurrentThreadAllocatedBytes")
                .invoke(threads);
    }
}
