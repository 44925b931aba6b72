/** Plain UDP on a non-blocking {@link java.nio.channels.DatagramChannel}. */
@NullMarked
package dev.windlass.transport.nio;

import org.jspecify.annotations.NullMarked;
