/** The {@code windlass} command. */
@NullMarked
package dev.windlass.samples;

import org.jspecify.annotations.NullMarked;
