/** Each library behind one small interface, tuned as its users would. */
@NullMarked
package dev.windlass.benchmarks.library;

import org.jspecify.annotations.NullMarked;
