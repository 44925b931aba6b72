/** What a transport implements. Start at {@link dev.windlass.core.spi.TransportProvider}. */
@NullMarked
package dev.windlass.core.spi;

import org.jspecify.annotations.NullMarked;
