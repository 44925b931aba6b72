package dev.windlass.benchmarks.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.benchmarks.library.Library;
import dev.windlass.benchmarks.measure.Metric;
import dev.windlass.benchmarks.measure.Readings;
import dev.windlass.benchmarks.workload.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    @Test
    void throughputIsHeldAgainstTheFastestPeerAndNotAgainstRawUdp() {
        List<Targets.Target> targets = Targets.of(List.of(
                cell(Library.WINDLASS, speed(105)),
                cell(Library.RAW, speed(400)),
                cell(Library.AERON, speed(50)),
                cell(Library.QUIC, speed(100)),
                cell(Library.KCP, Readings.failed("gone"))));
        assertEquals(List.of(1.05), targets.stream().map(Targets.Target::found).toList());
        assertFalse(targets.get(0).isMet());
    }

    @Test
    void aWorkloadInWhichWindlassFailedShowsAsAMissAndMeetsNoTarget() {
        assertEquals(
                List.of(new Targets.Target("throughput-1024: failures", 1, false, 0)),
                Targets.of(List.of(
                        cell(Library.WINDLASS, speed(500), Readings.failed("gone")), cell(Library.QUIC, speed(100)))));
    }

    @Test
    void oneLostMessageInOneTrialIsAFault() {
        Readings clean = new Readings().add(Metric.LOST, 0);
        assertFalse(cell(Library.WINDLASS, clean, clean).wentWrong());
        assertTrue(cell(Library.WINDLASS, clean, clean, new Readings().add(Metric.LOST, 1))
                .wentWrong());
    }

    @Test
    void aFailedPeerIsReportedAsPlainTextAndTheJsonReadsBack(@TempDir Path folder) throws IOException {
        Results results = new Results(
                "benchmarks/run",
                new Machine("a <chip>", 2, "Linux"),
                1200,
                9,
                List.of(cell(Library.WINDLASS, speed(105)), cell(Library.KCP, Readings.failed("<b>|\u001b[2J"))));
        String markdown = Report.write(results, folder);
        assertTrue(markdown.contains("KCP (failed 1 of 1)"), markdown);
        assertTrue(markdown.contains("failed: \\<b>\\| \\[2J"), markdown);
        String chart = Files.readString(folder.resolve("speed.svg"));
        assertTrue(chart.contains(">failed<") && chart.contains(">105<") && chart.contains("a &lt;chip&gt;"), chart);
        assertEquals(results, Report.read(folder.resolve("results.json")));
    }

    private static Readings speed(double megabytes) {
        return new Readings().add(Metric.MEGABYTES, megabytes);
    }

    private static Cell cell(Library library, Readings... trials) {
        return Cell.of(Catalog.select("throughput-1024").get(0), library, "17", List.of(trials));
    }
}
