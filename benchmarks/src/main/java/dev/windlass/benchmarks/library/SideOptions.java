package dev.windlass.benchmarks.library;

import java.nio.file.Path;

/**
 * What every library is told.
 *
 * @param distant whether the path has delay and loss, which calls for other settings than loopback does
 * @param scratch a folder whose files last for the whole run, and whose subfolders go after each trial
 */
public record SideOptions(boolean server, int connections, int datagramBytes, boolean distant, Path scratch) {}
