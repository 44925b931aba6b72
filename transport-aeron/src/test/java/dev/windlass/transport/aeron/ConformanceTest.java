package dev.windlass.transport.aeron;

import dev.windlass.testkit.TransportConformance;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ConformanceTest {
    @TestFactory
    Stream<DynamicTest> udpKeepsThePromisesOfTheSpi() {
        return checks(false);
    }

    @TestFactory
    Stream<DynamicTest> ipcKeepsThePromisesOfTheSpi() {
        return checks(true);
    }

    private static Stream<DynamicTest> checks(boolean ipc) {
        return TransportConformance.of(AeronTransportProvider.builder().ipc(ipc).build()).checks().stream()
                .map(check -> DynamicTest.dynamicTest(check.name(), check::run));
    }
}
