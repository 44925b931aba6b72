package dev.windlass.samples.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.windlass.reliability.Delivery;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LedgerTest {
    private static final long MILLI = 1_000_000;

    @ParameterizedTest(name = "{0} delivers {1} of 012")
    @CsvSource({
        "UNRELIABLE,20,''",
        "UNRELIABLE,'',''",
        "UNRELIABLE,00,1 arrived twice",
        "IN_ORDER,01,''",
        "IN_ORDER,021,1 arrived after a newer one",
        "RELIABLE,210,''",
        "RELIABLE,02,1 of 3 never arrived",
        "RELIABLE,0121,1 arrived twice",
        "RELIABLE_IN_ORDER,012,''",
        "RELIABLE_IN_ORDER,201,2 arrived after a newer one",
        "RELIABLE_IN_ORDER,01,1 of 3 never arrived",
        "LATEST,2,''",
        "LATEST,01,the last value never arrived",
        "LATEST,20,1 arrived after a newer one"
    })
    void judgesEachModeByItsOwnPromise(Delivery delivery, String arrivals, String broken) {
        Ledger ledger = ledger(delivery);
        List<byte[]> payloads = List.of(ledger.next(0), ledger.next(0), ledger.next(0));
        arrivals.chars().forEach(digit -> ledger.onArrival(payloads.get(digit - '0'), 1));
        assertEquals(broken, String.join("; ", ledger.summary().broken()));
    }

    @ParameterizedTest
    @EnumSource(Delivery.class)
    void noModeMayAlterOrInventAMessage(Delivery delivery) {
        Ledger ledger = ledger(delivery);
        byte[] payload = ledger.next(0);
        ledger.onArrival(payload, 1);
        ledger.onArrival(new byte[] {0, 0, 0, 0, 99}, 1);
        ledger.onArrival(new byte[] {0, 0, 0, 1, 1}, 1);
        ledger.onArrival(new byte[] {-1, 0, 0, 0, 0}, 1);
        ledger.onArrival(new byte[0], 1);
        assertEquals(
                List.of("4 arrived altered or were never sent"),
                ledger.summary().broken());
    }

    @Test
    void percentilesCoverOnlyWhatArrived() {
        Ledger ledger = ledger(Delivery.UNRELIABLE);
        List<byte[]> payloads = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            payloads.add(ledger.next(i * MILLI));
        }
        for (int i = 1; i <= 100; i++) {
            ledger.onArrival(payloads.get(i), 2L * i * MILLI);
        }
        Delays delays = ledger.summary().delays();
        assertEquals(
                List.of(1.0, 50.0, 99.0, 100.0, 1.0, Double.NaN),
                List.of(
                        delays.percentile(0),
                        delays.percentile(50),
                        delays.percentile(99),
                        delays.percentile(100),
                        delays.jitter(),
                        delays.of(0)));
    }

    @Test
    void aWarmUpIsLeftOutOfTheDelayFiguresButNotOutOfThePromise() {
        Ledger ledger = ledger(Delivery.RELIABLE);
        ledger.next(0);
        ledger.onArrival(ledger.next(0), 900 * MILLI);
        ledger.onArrival(ledger.next(0), 7 * MILLI);

        Summary summary = ledger.summary(2);
        assertEquals(7.0, summary.delays().percentile(100));
        assertEquals(900.0, summary.delays().of(1));
        assertEquals(2, summary.delivered());
        assertEquals(List.of("1 of 3 never arrived"), summary.broken());
        assertEquals(Double.NaN, ledger.summary(60).delays().percentile(50));
    }

    private static Ledger ledger(Delivery delivery) {
        return new Ledger(delivery, number -> new byte[] {(byte) number});
    }
}
