package dev.windlass.reliability.recovery;

/** All that one end has learned of the path to its peer. */
public record PathEstimates(
        RttEstimator rtt, LossMeter loss, Congestion congestion, PeerClock peerClock, Cadence cadence) {
    public static PathEstimates of(long rttGuessNanos, int maxDatagramSize, PollGap ownPollGap, long nowNanos) {
        RttEstimator rtt = new RttEstimator(rttGuessNanos);
        return new PathEstimates(
                rtt,
                new LossMeter(),
                new Congestion(rtt, maxDatagramSize, ownPollGap, nowNanos),
                new PeerClock(),
                new Cadence());
    }
}
