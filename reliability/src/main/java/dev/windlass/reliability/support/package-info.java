/** Small tools that know nothing of the protocol. Every other package may use them. */
@NullMarked
package dev.windlass.reliability.support;

import org.jspecify.annotations.NullMarked;
