package dev.windlass.samples.demo;

import dev.windlass.samples.measure.Summary;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One mode's result.
 *
 * @param wireBytes both directions, with IP and UDP headers
 * @param disconnect why the connection ended early, if it did
 */
record Row(Mode mode, Summary summary, long wireBytes, Optional<String> disconnect) {
    List<String> broken() {
        return Stream.concat(summary.broken().stream(), disconnect.stream()).toList();
    }
}
