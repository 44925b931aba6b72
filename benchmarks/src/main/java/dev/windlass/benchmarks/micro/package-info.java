/** JMH benchmarks. */
@NullMarked
package dev.windlass.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
