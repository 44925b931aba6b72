/** An echo server, and a client that measures the path to it. */
@NullMarked
package dev.windlass.samples.probe;

import org.jspecify.annotations.NullMarked;
