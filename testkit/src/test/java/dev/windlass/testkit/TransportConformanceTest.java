package dev.windlass.testkit;

import static dev.windlass.testkit.Probe.ms;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.testkit.MemoryProvider.Trait;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransportConformanceTest {
    @TestFactory
    Stream<DynamicTest> theSimulatorPasses() {
        SimNetwork net = SimNetwork.create(1);
        SimHost host = net.host("a").uplink(Link.perfect().withDelay(ms(5)));
        return asTests(TransportConformance.of(host, net));
    }

    @TestFactory
    Stream<DynamicTest> anImpairedTransportPasses() {
        Link slow = Link.perfect().withDelay(Duration.ofNanos(300_000));
        return asTests(TransportConformance.of(
                Impaired.wrap(new MemoryProvider(Trait.BLOCKED_AT_FIRST), () -> slow, () -> slow, 1)));
    }

    @ParameterizedTest
    @EnumSource(names = {"BLOCKED_AT_FIRST", "OPAQUE_PEERS"})
    void lawfulQuirksPass(Trait trait) {
        TransportConformance.of(new MemoryProvider(trait)).verify();
    }

    /** The sound twin must pass the same check, so that a failure is the fault's doing. */
    @TestFactory
    Stream<DynamicTest> eachFaultIsFoundByItsCheck() {
        return Stream.of(Trait.values())
                .filter(trait -> trait.foundBy != null)
                .map(fault -> DynamicTest.dynamicTest(fault.name(), () -> {
                    check(Trait.SOUND, fault.foundBy, Duration.ofSeconds(10)).run();
                    TransportConformance.Check check = check(fault, fault.foundBy, ms(50));
                    AssertionError failure = assertThrows(AssertionError.class, check::run);
                    assertTrue(failure.getMessage().contains(check.name()), failure.getMessage());
                }));
    }

    @Test
    void verifyListsEveryFailure() {
        SimNetwork net = SimNetwork.create(1);
        TransportConformance checks =
                TransportConformance.of(net.host("a").uplink(Link.down()), net).withTimeout(ms(20));
        String message = assertThrows(AssertionError.class, checks::verify).getMessage();
        assertTrue(message.contains("arrive whole") && message.contains("released peer"), message);
        assertFalse(message.contains("lower-case"), message);
    }

    private static TransportConformance.Check check(Trait trait, String words, Duration timeout) {
        return TransportConformance.of(new MemoryProvider(trait)).withTimeout(timeout).checks().stream()
                .filter(check -> check.name().contains(words))
                .findFirst()
                .orElseThrow();
    }

    private static Stream<DynamicTest> asTests(TransportConformance conformance) {
        return conformance.checks().stream().map(check -> DynamicTest.dynamicTest(check.name(), check::run));
    }
}
