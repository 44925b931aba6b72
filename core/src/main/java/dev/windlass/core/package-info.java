/** The parts of a UDP protocol that are useful alone. Start at {@link dev.windlass.core.DuplicateChecker}. */
@NullMarked
package dev.windlass.core;

import org.jspecify.annotations.NullMarked;
