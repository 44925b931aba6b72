package dev.windlass.benchmarks.workload;

import dev.windlass.benchmarks.library.Library;
import dev.windlass.benchmarks.measure.Readings;
import java.util.List;

/**
 * Something to measure.
 *
 * @param table the heading of the table that it shares with its like
 */
public record Workload(String name, String table, List<Library> libraries, Plan plan, Body body) {
    /**
     * How a workload runs unless the command line says otherwise.
     *
     * @param sideBySide whether it leaves the machine idle enough for its libraries to run at once
     */
    public record Plan(
            int repetitions, double warmupSeconds, double seconds, boolean sideBySide, List<String> jvmFlags) {
        static Plan of(int repetitions, double warmupSeconds, double seconds) {
            return new Plan(repetitions, warmupSeconds, seconds, false, List.of());
        }

        Plan together() {
            return new Plan(repetitions, warmupSeconds, seconds, true, jvmFlags);
        }

        Plan withFlags(String... flags) {
            return new Plan(repetitions, warmupSeconds, seconds, sideBySide, List.of(flags));
        }
    }

    /** The measurement. Whatever it throws becomes the trial's failure. */
    public interface Body {
        Readings run(Trial trial) throws Exception;
    }
}
