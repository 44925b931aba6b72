/** Encrypted messages over UDP, with reliability chosen per message. Start at {@link dev.windlass.reliability.Endpoint}. */
@NullMarked
package dev.windlass.reliability;

import org.jspecify.annotations.NullMarked;
