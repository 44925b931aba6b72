/**
 * Encrypted messages over UDP, with reliability chosen per message. Start at {@link dev.windlass.reliability.Endpoint}.
 *
 * <p>{@link dev.windlass.reliability.Listener} is the one interface here that programs implement. Nothing takes or
 * returns null unless it is marked {@code @Nullable}.
 */
@NullMarked
package dev.windlass.reliability;

import org.jspecify.annotations.NullMarked;
