package dev.windlass.transport.nio;

import dev.windlass.testkit.TransportConformance;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class NioConformanceTest {
    @TestFactory
    Stream<DynamicTest> keepsEveryPromiseOfTheSpi() {
        return TransportConformance.of(new NioTransportProvider()).checks().stream()
                .map(check -> DynamicTest.dynamicTest(check.name(), check::run));
    }
}
