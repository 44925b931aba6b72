package dev.windlass.reliability.fuzz;

import dev.windlass.reliability.rogue.Arena;
import dev.windlass.reliability.rogue.Bytes;
import dev.windlass.reliability.rogue.Frames;
import dev.windlass.reliability.rogue.Packets;
import dev.windlass.reliability.rogue.Rogue;
import dev.windlass.reliability.wire.PacketType;
import java.util.Arrays;

/** Plays the input as what strangers send to a server: hellos, discovery requests, first packets and noise. */
public final class ServerTarget {
    private static final int CROWD = 33;

    private ServerTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        Input in = new Input(bytes);
        Arena arena = new Arena(false);
        Rogue[] rogues = {arena.stranger(), arena.stranger()};
        boolean crowded = false;
        for (int step = 0; step < Handshakes.MOST_STEPS && in.hasMore(); step++) {
            int choice = in.u8();
            Rogue rogue = rogues[choice >> 7];
            switch (choice % 16) {
                case 0, 1, 2 -> rogue.sendHello(Handshakes.parameters(in));
                case 3 -> rogue.repeatHello();
                case 4 -> rogue.sendDatagram(Packets.clear(PacketType.HELLO, (int) in.number(), in.u8(), hello(in)));
                case 5, 6 -> rogue.sendDatagram(Handshakes.anyDatagram(in, (int) in.number()));
                case 7, 8, 9 -> sendSealed(in, rogue);
                case 10 -> Handshakes.sendAsVictim(in, arena.program.connection);
                case 11 -> {
                    if (!crowded && in.below(4) == 3) {
                        crowded = true;
                        crowd(arena.stranger());
                    }
                }
                default -> arena.runMillis(Handshakes.waitMillis(in));
            }
            arena.runMillis(1);
            for (Rogue each : rogues) {
                Arena.check(
                        each.hasKeys() || each.host.bytesReceived() <= each.host.bytesSent(),
                        "an unproven address got more bytes than it sent");
            }
        }
        arena.finish();
    }

    private static byte[] hello(Input in) {
        Bytes body = new Bytes().fixed(in.flag() ? in.number() : 1, 2);
        body.block(Arrays.copyOf(in.bytes(), in.below(18)));
        return body.block(Bytes.join(Arrays.copyOf(in.bytes(), 32), Handshakes.parameters(in)))
                .toArray();
    }

    private static void sendSealed(Input in, Rogue rogue) {
        if (!rogue.hasKeys()) {
            return;
        }
        switch (in.below(4)) {
            case 0 -> rogue.send(Frames.clock(in.number()), in.bytes());
            case 1 -> rogue.sendDatagram(Arrays.copyOf(rogue.seal(Frames.ping()), in.below(40)));
            default -> rogue.sendJoin();
        }
    }

    /** Opens enough handshakes that the server asks for cookies. */
    private static void crowd(Rogue rogue) {
        for (int i = 0; i < CROWD; i++) {
            rogue.sendHello(Packets.parameters(i));
        }
    }
}
