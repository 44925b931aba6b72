/** Windlass over Aeron. Start at {@link dev.windlass.transport.aeron.AeronTransportProvider}. */
@NullMarked
package dev.windlass.transport.aeron;

import org.jspecify.annotations.NullMarked;
