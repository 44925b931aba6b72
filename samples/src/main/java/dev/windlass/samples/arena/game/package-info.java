/** The rules. Nothing here knows of the network or the screen. */
@NullMarked
package dev.windlass.samples.arena.game;

import org.jspecify.annotations.NullMarked;
