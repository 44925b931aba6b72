package dev.windlass.reliability.channel;

import org.jspecify.annotations.Nullable;

/** Streams that wait their turn, first in first out. The links are in the streams, so each is in one line at most. */
final class StreamLine {
    private @Nullable SendStream first;
    private @Nullable SendStream last;

    @Nullable
    SendStream first() {
        return first;
    }

    void add(SendStream stream) {
        if (last == null) {
            first = stream;
        } else {
            last.nextInLine = stream;
        }
        last = stream;
    }

    /** Removes the stream if it is in this line. */
    @SuppressWarnings("ReferenceEquality")
    void remove(SendStream stream) {
        SendStream before = null;
        for (SendStream each = first; each != stream; each = each.nextInLine) {
            if (each == null) {
                return;
            }
            before = each;
        }
        if (before == null) {
            first = stream.nextInLine;
        } else {
            before.nextInLine = stream.nextInLine;
        }
        if (last == stream) {
            last = before;
        }
        stream.nextInLine = null;
    }
}
