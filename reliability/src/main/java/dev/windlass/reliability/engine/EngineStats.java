package dev.windlass.reliability.engine;

import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.EndpointStats;
import dev.windlass.reliability.session.Commons;
import dev.windlass.reliability.session.CounterStats;

/** An endpoint's totals. */
final class EngineStats extends CounterStats implements EndpointStats {
    private final Commons commons;
    private final Router router;

    EngineStats(Commons commons, Router router) {
        super(commons.lock, commons.totals);
        this.commons = commons;
        this.router = router;
    }

    @Override
    public int pendingJoins() {
        synchronized (lock) {
            return commons.roster.pendingJoins();
        }
    }

    @Override
    public long disconnects(DisconnectReason reason) {
        synchronized (lock) {
            return commons.roster.endings(reason);
        }
    }

    @Override
    public long invalidPackets() {
        return router.invalidPackets();
    }

    @Override
    public long bufferedBytes() {
        synchronized (lock) {
            return commons.memory.bytes();
        }
    }
}
