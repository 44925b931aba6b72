/** Checks and times a stream of messages from outside the SDK. */
@NullMarked
package dev.windlass.samples.measure;

import org.jspecify.annotations.NullMarked;
