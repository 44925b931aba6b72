/** Messages and their streams: send queues, the scheduler, fragments, reorder buffers, credit and receipts. */
@NullMarked
package dev.windlass.reliability.channel;

import org.jspecify.annotations.NullMarked;
