/** {@code windlass arena}: a small multiplayer shooter. The commands are here; the part to copy is in {@code net}. */
@NullMarked
package dev.windlass.samples.arena;

import org.jspecify.annotations.NullMarked;
