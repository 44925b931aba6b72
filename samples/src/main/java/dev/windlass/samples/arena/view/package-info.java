/** The Swing window. It reads the client's state, and never touches a message. */
@NullMarked
package dev.windlass.samples.arena.view;

import org.jspecify.annotations.NullMarked;
