/** What the commands share: options, their converters, errors and output. */
@NullMarked
package dev.windlass.samples.cli;

import org.jspecify.annotations.NullMarked;
