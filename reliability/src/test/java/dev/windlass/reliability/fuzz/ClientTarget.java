package dev.windlass.reliability.fuzz;

import dev.windlass.reliability.DiscoveredServer;
import dev.windlass.reliability.rogue.Arena;
import dev.windlass.reliability.rogue.Bytes;
import dev.windlass.reliability.rogue.Frames;
import dev.windlass.reliability.rogue.Packets;
import dev.windlass.reliability.rogue.Rogue;
import dev.windlass.reliability.wire.PacketType;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Plays the input as a server's answers to a client that dials and searches: replies, cookies, resets and the rest. */
public final class ClientTarget {
    private ClientTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        Input in = new Input(bytes);
        Arena arena = new Arena(false);
        Rogue rogue = arena.dialled();
        CompletableFuture<List<DiscoveredServer>> search =
                arena.victim.discover(rogue.address(), Duration.ofMillis(400)).toCompletableFuture();
        arena.runMillis(1);
        int dialId = rogue.lastConnectionId(PacketType.HELLO);
        int searchId = rogue.lastConnectionId(PacketType.DISCOVER);
        for (int step = 0; step < Handshakes.MOST_STEPS && in.hasMore(); step++) {
            switch (in.below(14)) {
                case 0, 1 -> rogue.sendReply(Handshakes.parameters(in));
                case 2 ->
                    rogue.sendDatagram(Packets.clear(
                            PacketType.REPLY + in.below(3),
                            dialId,
                            in.below(2),
                            new Bytes().block(in.bytes()).toArray()));
                case 3 -> rogue.sendDatagram(Packets.clear(PacketType.ANNOUNCE, searchId, 0, announcement(in)));
                case 4, 5 -> rogue.sendDatagram(Handshakes.anyDatagram(in, in.flag() ? dialId : searchId));
                case 6 ->
                    rogue.sendDatagram(new Bytes()
                            .u8(PacketType.RESET << 2 | in.below(4))
                            .fixed(dialId, 4)
                            .raw(Arrays.copyOf(in.bytes(), 17))
                            .toArray());
                case 7, 8 -> sendSealed(in, rogue);
                case 9 -> Handshakes.sendAsVictim(in, arena.program.connection);
                default -> arena.runMillis(Handshakes.waitMillis(in));
            }
            arena.runMillis(1);
        }
        arena.net.runUntil(search::isDone, Duration.ofSeconds(1));
        search.join().forEach(server -> Arena.checkPrintable(server.description()));
        arena.finish();
    }

    private static byte[] announcement(Input in) {
        return new Bytes()
                .fixed(in.number(), 2)
                .fixed(in.u8(), 1)
                .raw(new byte[31])
                .block(in.bytes())
                .toArray();
    }

    private static void sendSealed(Input in, Rogue rogue) {
        if (rogue.hasKeys() && in.below(4) == 3) {
            rogue.send(Frames.clock(in.number()), in.bytes());
        } else if (rogue.hasKeys()) {
            rogue.sendJoin();
        }
    }
}
