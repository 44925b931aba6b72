/** What is measured. Each workload runs once in a fresh JVM, which exits afterwards, so little is closed. */
@NullMarked
package dev.windlass.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
