package dev.windlass.samples.demo;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonParser;
import dev.windlass.reliability.Delivery;
import dev.windlass.samples.cli.Json;
import dev.windlass.samples.measure.Ledger;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class ReportTest {
    @Test
    void aBrokenPromiseShowsInTheTableTheJsonAndTheExitCode() {
        Report report = new Report(List.of(row(Delivery.UNRELIABLE, 10, -1), row(Delivery.RELIABLE, 10, -1)));
        StringWriter table = new StringWriter();
        report.printTable(new PrintWriter(table));

        assertEquals(1, report.exitCode());
        assertTrue(table.toString().contains("kept   UNRELIABLE"), table::toString);
        assertTrue(table.toString().contains("BROKEN RELIABLE"), table::toString);
        assertTrue(table.toString().contains("1 of 2 never arrived"), table::toString);
        assertFalse(JsonParser.parseString(report.writeTo(new Json()).toString())
                .getAsJsonObject()
                .get("ok")
                .getAsBoolean());
    }

    @Test
    void aLostConnectionFailsEvenAnUnreliableMode() {
        Row kept = row(Delivery.UNRELIABLE, 10);
        assertEquals(0, new Report(List.of(kept)).exitCode());
        assertEquals(1, new Report(List.of(new Row(kept.mode(), kept.summary(), 0, Optional.of("gone")))).exitCode());
    }

    @Test
    void thePlotDrawsAllPanelsOnOneScaleAndMarksWhatIsMissing() throws Exception {
        String svg =
                Plot.draw(List.of(row(Delivery.UNRELIABLE, 50, -1), row(Delivery.RELIABLE, 100, 200)), "a <b> & c");

        assertEquals("2", query(svg, "count(/*/*[local-name()='g'])"));
        assertEquals("1", query(svg, "count(//*[text()='a <b> & c'])"));
        assertEquals("v-24.0", strokes(svg, "delivered", 1));
        assertEquals("v6", strokes(svg, "missing", 1));
        assertEquals("v-48.0v-96.0", strokes(svg, "delivered", 2));
        assertEquals("", strokes(svg, "missing", 2));
    }

    @Test
    void thePlotsScaleHoldsTheWarmUpToo() throws Exception {
        Ledger ledger = new Ledger(Delivery.RELIABLE, number -> new byte[0]);
        ledger.onArrival(ledger.next(0), 200_000_000);
        ledger.onArrival(ledger.next(0), 50_000_000);
        Row row = new Row(new Mode(Delivery.RELIABLE, true, ""), ledger.summary(1), 0, Optional.empty());

        assertEquals("v-96.0v-24.0", strokes(Plot.draw(List.of(row), ""), "delivered", 1));
    }

    @Test
    void thePlotCopesWhenNothingArrived() {
        String svg = Plot.draw(List.of(row(Delivery.UNRELIABLE, -1), row(Delivery.RELIABLE)), "");
        assertFalse(svg.contains("NaN") || svg.contains("Infinity"), svg);
    }

    /** A negative delay stands for a message that never arrives. */
    private static Row row(Delivery delivery, long... delaysMillis) {
        Ledger ledger = new Ledger(delivery, number -> new byte[0]);
        for (long millis : delaysMillis) {
            byte[] payload = ledger.next(0);
            if (millis >= 0) {
                ledger.onArrival(payload, millis * 1_000_000);
            }
        }
        return new Row(new Mode(delivery, true, "its promise"), ledger.summary(), 0, Optional.empty());
    }

    private static String strokes(String svg, String kind, int panel) throws Exception {
        return query(svg, "(//*[@class='" + kind + "'])[" + panel + "]/@d").replaceAll("M[\\d. ]+", "");
    }

    private static String query(String svg, String path) throws Exception {
        return XPathFactory.newInstance().newXPath().evaluate(path, new InputSource(new StringReader(svg)));
    }
}
