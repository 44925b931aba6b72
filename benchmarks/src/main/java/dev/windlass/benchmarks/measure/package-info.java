/** Metrics, statistics and the checks at the receiver. */
@NullMarked
package dev.windlass.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
