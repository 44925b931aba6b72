/** A chat server and its client: the model of how to use the SDK. */
@NullMarked
package dev.windlass.samples.chat;

import org.jspecify.annotations.NullMarked;
