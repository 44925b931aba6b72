package dev.windlass.core;

/** How an ID relates to those seen before. */
public enum Arrival {
    /** The first ID, or ahead of all others by less than a window. Accepted. */
    NEWEST,
    /** A whole window or more ahead. Accepted. */
    JUMPED,
    /** Behind the newest, inside the window and not seen before. Accepted. */
    LATE,
    /** Seen before. */
    DUPLICATE,
    /** A whole window or more behind, so that nobody can tell whether it was seen. */
    TOO_OLD;

    /** Returns whether to drop the packet: true for {@link #DUPLICATE} and {@link #TOO_OLD}. */
    public boolean isDuplicate() {
        return this == DUPLICATE || this == TOO_OLD;
    }
}
