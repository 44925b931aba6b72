package dev.windlass.reliability;

/** Lets tests in other packages start an endpoint's counters near a boundary. */
public final class StartingCounters {
    private StartingCounters() {}

    /** Endpoints that talk to each other must be given the same values. */
    public static Endpoint.Builder set(Endpoint.Builder builder, long firstPacketId, long firstMessageNumber) {
        return builder.startCountersAt(firstPacketId, firstMessageNumber);
    }
}
