package dev.windlass.reliability.soak;

import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.Endpoint;
import dev.windlass.testkit.Link;
import java.util.List;

/** A client with a socket of its own, from its join to the ending drawn for it. */
final class Visit {
    enum Fate {
        CLOSES,
        ABORTS,
        VANISHES,
        REJECTED,
        /** Closes only when the soak is over. */
        STAYS
    }

    final End client;
    final End server;
    final Fate fate;
    final int lifeTicks;
    private final End leaver;
    Endpoint endpoint;
    Link link;
    int ageTicks;
    private boolean leaving;

    Visit(Fate fate, boolean serverLeaves, int lifeTicks, Link link) {
        this.fate = fate;
        this.lifeTicks = lifeTicks;
        this.link = link;
        client = new End(lifeTicks);
        server = new End(lifeTicks);
        leaver = serverLeaves ? server : client;
        client.peer = server;
        server.peer = client;
    }

    void leave() {
        if (leaving || !client.isConnected() || !server.isConnected()) {
            return;
        }
        leaving = true;
        switch (fate) {
            case CLOSES, STAYS -> leaver.connection.close();
            case ABORTS -> leaver.connection.abort(1, "soak");
            case VANISHES -> link = Link.down();
            case REJECTED -> throw new AssertionError("a rejected client is connected");
        }
    }

    boolean isOver() {
        return client.disconnect != null && (server.connection == null || server.disconnect != null);
    }

    void checkEnding() {
        check(leaving || fate == Fate.REJECTED, "ended before its time");
        switch (fate) {
            case CLOSES, STAYS -> {
                expect(leaver, DisconnectReason.CLOSED);
                expect(leaver.peer, DisconnectReason.CLOSED, DisconnectReason.TIMED_OUT, DisconnectReason.RESET);
                check(leaver.isSettled(), "lost a message that was queued before the close");
            }
            case ABORTS -> {
                expect(leaver, DisconnectReason.ABORTED);
                expect(leaver.peer, DisconnectReason.ABORTED, DisconnectReason.TIMED_OUT, DisconnectReason.RESET);
            }
            case VANISHES -> {
                expect(client, DisconnectReason.TIMED_OUT);
                expect(server, DisconnectReason.TIMED_OUT);
            }
            case REJECTED -> expect(client, DisconnectReason.REJECTED);
        }
    }

    private void expect(End end, DisconnectReason... reasons) {
        check(List.of(reasons).contains(end.disconnect.reason()), "ended for the wrong reason");
    }

    private void check(boolean holds, String problem) {
        if (!holds) {
            throw new AssertionError("a visit (" + fate + ", by the " + (leaver == server ? "server" : "client") + ") "
                    + problem + "; client: " + client.disconnect + "; server: " + server.disconnect);
        }
    }
}
