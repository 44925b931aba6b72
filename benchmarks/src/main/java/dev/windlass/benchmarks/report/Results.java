package dev.windlass.benchmarks.report;

import java.util.List;

/** A whole run. This is the shape of the JSON. */
public record Results(String command, Machine machine, int datagramBytes, long elapsedSeconds, List<Cell> cells) {
    List<String> jdks() {
        return cells.stream().map(Cell::jdk).distinct().toList();
    }

    List<Cell> on(String jdk) {
        return cells.stream().filter(cell -> cell.jdk().equals(jdk)).toList();
    }
}
