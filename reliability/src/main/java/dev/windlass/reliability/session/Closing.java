package dev.windlass.reliability.session;

import dev.windlass.reliability.channel.Outbox;
import dev.windlass.reliability.recovery.Nanos;
import org.jspecify.annotations.Nullable;

/** A graceful close, while what was queued before it is delivered. */
final class Closing {
    final Ending ending;
    private long lingerEndNanos;
    private long reliableDoneNanos = Nanos.NEVER;

    Closing(Ending ending, long lingerEndNanos) {
        this.ending = ending;
        this.lingerEndNanos = lingerEndNanos;
    }

    void shorten(long endNanos) {
        lingerEndNanos = Math.min(lingerEndNanos, endNanos);
    }

    /** Returns when to stop waiting. Receipts and unreliable messages are waited for only while the peer answers. */
    long endNanos(Outbox outbox, @Nullable SecureLink link, long nowNanos) {
        if (outbox.reliableMessages() > 0) {
            return lingerEndNanos;
        }
        if (link == null || outbox.isDrained()) {
            return nowNanos;
        }
        reliableDoneNanos = Math.min(reliableDoneNanos, nowNanos);
        return Math.min(
                lingerEndNanos, Math.max(reliableDoneNanos, link.liveness.heardNanos()) + 3 * link.resendNanos());
    }
}
