package dev.windlass.benchmarks.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class AllocatorTest {
    private static final String OURS = "dev.windlass.reliability.Anything.run:1";
    private static final String HARNESS = "dev.windlass.benchmarks.Anything.run:1";

    @Test
    void whatTheJdkAllocatesForOurCollectionsIsOurs() {
        assertEquals(Allocator.WINDLASS, Allocator.of("[B", List.of("java.util.ArrayList.grow:1", OURS, HARNESS)));
    }

    @Test
    void theInnermostKnownFrameDecides() {
        assertEquals(Allocator.CIPHER, Allocator.of("[B", List.of("com.sun.crypto.provider.GHASH.update:1", OURS)));
        assertEquals(Allocator.SOCKET, Allocator.of("[B", List.of("sun.nio.ch.Net.decode:1", OURS)));
        assertEquals(Allocator.OTHER, Allocator.of("[B", List.of(HARNESS, OURS)));
    }
}
