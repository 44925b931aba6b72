package dev.windlass.reliability.channel;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Picks the stream that sends next: strictly by priority, and within one by deficit round robin over bytes. A stream that
 * was idle goes ahead of those with a backlog, for one quantum (the scheme of RFC 8290).
 */
final class Scheduler {
    private static final int QUANTUM_BYTES = 1200;
    private static final int KEPT_LEVELS = 8;

    // Plain links, here and in StreamLine: on a crowded server each further object on this path is a cache miss.
    private @Nullable Level highest;
    private int levels;

    private final ArrayList<SendStream> parked = new ArrayList<>(0);

    private static final class Level {
        final int priority;
        final StreamLine fresh = new StreamLine();
        final StreamLine backlogged = new StreamLine();

        @Nullable
        Level lower;

        Level(int priority) {
            this.priority = priority;
        }
    }

    /** Lists a stream that may have work. */
    void activate(SendStream stream) {
        if (!stream.listed && stream.hasWork()) {
            stream.listed = true;
            stream.deficitBytes = QUANTUM_BYTES;
            level(stream.priority).fresh.add(stream);
        }
    }

    void setPriority(SendStream stream, int priority) {
        if (stream.listed) {
            Level level = level(stream.priority);
            level.fresh.remove(stream);
            level.backlogged.remove(stream);
            stream.listed = false;
        }
        stream.priority = priority;
        activate(stream);
    }

    /** Holds a stream's new messages back until {@link #unparkAll}. Its resends go on. */
    void park(SendStream stream) {
        stream.parked = true;
        parked.add(stream);
    }

    void unparkAll() {
        for (int i = 0; i < parked.size(); i++) {
            parked.get(i).parked = false;
            activate(parked.get(i));
        }
        parked.clear();
    }

    /** Returns the stream whose turn it is. Its caller takes what it sends off the stream's deficit. */
    @Nullable
    SendStream next() {
        for (Level level = highest; level != null; level = level.lower) {
            SendStream stream = next(level);
            if (stream != null) {
                return stream;
            }
            if (levels > KEPT_LEVELS) {
                // This is the highest level: those before it were idle, and have gone the same way.
                highest = level.lower;
                levels--;
            }
        }
        return null;
    }

    /** Returns a stream of the highest busy priority whose whole backlog is at most this size, whoever's turn it is. */
    @Nullable
    SendStream nextSparse(int mostBytes) {
        SendStream first = next();
        if (first == null || isSparse(first, mostBytes)) {
            return first;
        }
        Level level = level(first.priority);
        SendStream found = findSparse(level.fresh, mostBytes);
        return found != null ? found : findSparse(level.backlogged, mostBytes);
    }

    private static @Nullable SendStream findSparse(StreamLine line, int mostBytes) {
        SendStream stream = line.first();
        while (stream != null && !isSparse(stream, mostBytes)) {
            stream = stream.nextInLine;
        }
        return stream;
    }

    private static boolean isSparse(SendStream stream, int mostBytes) {
        return stream.hasWork() && stream.unsentCost <= mostBytes && stream.resends.size() <= 4;
    }

    private static @Nullable SendStream next(Level level) {
        while (true) {
            boolean fresh = level.fresh.first() != null;
            StreamLine line = fresh ? level.fresh : level.backlogged;
            SendStream stream = line.first();
            if (stream == null) {
                return null;
            }
            boolean busy = stream.hasWork();
            if (busy && (stream.deficitBytes > 0 || stream.isMidUnreliable())) {
                return stream;
            }
            line.remove(stream);
            if (busy) {
                stream.deficitBytes += QUANTUM_BYTES;
                level.backlogged.add(stream);
            } else if (fresh && level.backlogged.first() != null) {
                // Passing through the back of the line stops streams from starving it by turning fresh again and again.
                level.backlogged.add(stream);
            } else {
                stream.listed = false;
            }
        }
    }

    private Level level(int priority) {
        Level higher = null;
        Level level = highest;
        for (; level != null && level.priority > priority; level = level.lower) {
            higher = level;
        }
        if (level != null && level.priority == priority) {
            return level;
        }
        Level added = new Level(priority);
        added.lower = level;
        levels++;
        if (higher == null) {
            highest = added;
        } else {
            higher.lower = added;
        }
        return added;
    }
}
