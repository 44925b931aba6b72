package dev.windlass.reliability.match;

/** Works out when an endpoint may have reached {@code memoryLimit}, which is the only excuse for acting on it. */
final class Memory {
    /** Buffers may be rounded up. */
    private static final int SLACK = 2;

    private static final int STREAM_BYTES = 400;

    private final Match match;

    Memory(Match match) {
        this.match = match;
    }

    /** Only a send adds to what must be held, at either end. */
    void beforeSend(Side sender, int size) {
        weigh(sender.node, size);
        weigh(sender.peerNode(), size);
    }

    /** Returns what an endpoint may hold with nothing under way: a little for each stream, nothing for keys. */
    long mostAtRest(Node node) {
        long streams = 0;
        for (Side side : node.sides) {
            streams += 2
                    + side.ledgers.size()
                    + (side.peer() == null ? 0 : side.peer().ledgers.size());
        }
        // Part of a join request stays, until joinTimeout, from a client that vanished while sending it.
        long unheard = node.host == match.server
                ? match.lobby.attempts.stream()
                        .filter(attempt -> attempt.asked == null)
                        .mapToLong(attempt -> attempt.payload.length + 2L * STREAM_BYTES)
                        .sum()
                : 0;
        return streams * STREAM_BYTES + unheard * SLACK;
    }

    /** Returns whether so many streams are in use that the largest message for {@code trySend} may never fit. */
    boolean mayStayFull(Node node) {
        return mostAtRest(node) > node.settings.memoryLimit() / 4;
    }

    private void weigh(Node node, int size) {
        if (node.settings.memoryLimit() >= Settings.AMPLE_MEMORY) {
            return;
        }
        long most = size + Sender.OVERHEAD_BYTES + mostAtRest(node);
        for (Side side : match.sides) {
            if (side.node == node && !side.isOver()) {
                most += side.sender.mostQueued();
            }
            Side peer = side.peer();
            if (peer != null ? peer.node == node && !peer.isOver() : node.host == match.server) {
                most += side.sender.undeliveredBytes + side.sender.undelivered * Sender.OVERHEAD_BYTES;
            }
        }
        node.memoryWasShort |= most * SLACK > node.settings.memoryLimit();
        node.memoryWasTight |= most * SLACK > node.settings.memoryLimit() / 2;
    }
}
