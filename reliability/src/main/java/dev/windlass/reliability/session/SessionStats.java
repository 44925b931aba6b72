package dev.windlass.reliability.session;

import dev.windlass.reliability.ConnectionStats;
import java.time.Duration;

/** One connection's figures. Those of the path are zero until the handshake has ended. */
final class SessionStats extends CounterStats implements ConnectionStats {
    private final Session session;

    SessionStats(Session session) {
        super(session.commons.lock, session.counters);
        this.session = session;
    }

    @Override
    public Duration rtt() {
        synchronized (lock) {
            return Duration.ofNanos(
                    session.link == null ? 0 : session.link.path.rtt().smoothedNanos());
        }
    }

    @Override
    public Duration jitter() {
        synchronized (lock) {
            return Duration.ofNanos(
                    session.link == null ? 0 : session.link.path.rtt().deviationNanos());
        }
    }

    @Override
    public double loss() {
        synchronized (lock) {
            return session.link == null ? 0 : session.link.path.loss().rate();
        }
    }

    @Override
    public long sendRate() {
        synchronized (lock) {
            return session.sendRate.bytesPerSecond(session.commons.clock.getAsLong());
        }
    }
}
