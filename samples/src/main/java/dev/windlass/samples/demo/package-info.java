/** One stream in each delivery mode, over a bad link. */
@NullMarked
package dev.windlass.samples.demo;

import org.jspecify.annotations.NullMarked;
