/** The networking: {@code Protocol}, {@code ArenaServer} and {@code ArenaClient}. Nothing here draws. */
@NullMarked
package dev.windlass.samples.arena.net;

import org.jspecify.annotations.NullMarked;
