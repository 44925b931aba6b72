/** The Noise handshake, and who is admitted to one. */
@NullMarked
package dev.windlass.reliability.handshake;

import org.jspecify.annotations.NullMarked;
