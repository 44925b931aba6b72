package dev.windlass.reliability;

/**
 * Why a connection ended. Immutable.
 *
 * <pre>{@code
 * public void onDisconnected(Connection connection, Disconnect disconnect) {
 *     if (disconnect.reason() == DisconnectReason.REJECTED && disconnect.code() == WRONG_PASSWORD) askAgain();
 *     else show(disconnect.detail());
 * }
 * }</pre>
 *
 * <p>Not for programs to implement: later releases may add methods.
 */
public interface Disconnect {
    /** Returns the kind of ending. */
    DisconnectReason reason();

    /** Returns the code given to {@code close}, {@code abort} or {@code reject}, and otherwise 0. */
    int code();

    /**
     * Returns text for a person, never empty: what a program gave, or else Windlass's own words, which may change
     * between releases. Control characters in a peer's text are replaced.
     */
    String detail();

    /** Returns whether the peer ended it. */
    boolean byPeer();

    /** Returns how many reliable messages were queued and never acknowledged. They may or may not have arrived. */
    long unconfirmedMessages();
}
