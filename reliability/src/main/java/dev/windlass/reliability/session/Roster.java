package dev.windlass.reliability.session;

import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.support.MemoryAccount;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An endpoint's connections, until their last callback, and the limits that they share. */
public final class Roster {
    private static final int LEAST_JOINING_LIMIT = 1024;

    private final Set<Session> live = new LinkedHashSet<>();
    private final Set<Session> joining = new LinkedHashSet<>();
    private final Map<DisconnectReason, Long> endings = new EnumMap<>(DisconnectReason.class);
    private final MemoryAccount memory;
    private final int maxConnections;
    private long lastId;
    private int slotsTaken;
    private int pendingJoins;

    Roster(MemoryAccount memory, int maxConnections) {
        this.memory = memory;
        this.maxConnections = maxConnections;
    }

    /** Returns a snapshot, oldest first. */
    public List<Session> sessions() {
        return List.copyOf(live);
    }

    public int pendingJoins() {
        return pendingJoins;
    }

    public long endings(DisconnectReason reason) {
        return endings.getOrDefault(reason, 0L);
    }

    /** Closes the connections that hold the most until the endpoint is under its limit. */
    public void enforceMemoryLimit() {
        while (memory.isOverLimit()) {
            Collections.max(live, Comparator.comparingLong(Session::heldBytes))
                    .termination
                    .shed();
        }
    }

    long add(Session session) {
        live.add(session);
        return ++lastId;
    }

    /** Counts a client that is not a player yet. When there are too many, the one that has waited longest goes. */
    void addJoining(Session session) {
        if (joining.size() >= Math.max(LEAST_JOINING_LIMIT, maxConnections)) {
            joining.iterator().next().end(Ending.tooManyJoining());
        }
        joining.add(session);
    }

    void removeJoining(Session session) {
        joining.remove(session);
    }

    void addPendingJoins(int delta) {
        pendingJoins += delta;
    }

    boolean takeSlot() {
        boolean free = slotsTaken < maxConnections;
        slotsTaken += free ? 1 : 0;
        return free;
    }

    void releaseSlot() {
        slotsTaken--;
    }

    void countEnding(DisconnectReason reason) {
        endings.merge(reason, 1L, Long::sum);
    }

    void remove(Session session) {
        live.remove(session);
    }
}
