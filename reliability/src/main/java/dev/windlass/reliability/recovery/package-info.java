/** Acks, loss detection, timers, congestion control and the estimates behind them. It knows packets, not messages. */
@NullMarked
package dev.windlass.reliability.recovery;

import org.jspecify.annotations.NullMarked;
