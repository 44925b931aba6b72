/** The command line, and the JVMs in which its trials run. */
@NullMarked
package dev.windlass.benchmarks;

import org.jspecify.annotations.NullMarked;
