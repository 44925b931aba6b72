package dev.windlass.reliability.fuzz;

import dev.windlass.reliability.rogue.Arena;
import dev.windlass.reliability.rogue.Bytes;
import dev.windlass.reliability.rogue.Packets;
import dev.windlass.reliability.wire.Parameters;
import dev.windlass.reliability.wire.ProtocolViolation;
import dev.windlass.reliability.wire.WireReader;
import java.util.Arrays;

/** Parameters are refused, or are usable and survive being written and read again. */
public final class ParametersTarget {
    private ParametersTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        check(bytes);
        check(Bytes.join(Packets.parameters(1), bytes));
        check(Handshakes.parameters(new Input(bytes)));
    }

    private static void check(byte[] bytes) {
        Parameters read;
        try {
            read = Parameters.read(new WireReader(bytes));
        } catch (ProtocolViolation refused) {
            return;
        }
        Arena.check(read.maxDatagramSize() >= 512 && read.maxDatagramSize() <= 65_507, "the datagram size");
        Arena.check(read.maxMessageSize() > 0 && read.creditBytes() > read.maxMessageSize(), "the credit");
        Arena.check(read.idleTimeoutMillis() >= 100 && read.joinTimeoutMillis() > 0, "the timeouts");
        byte[] written = read.write();
        Arena.check(
                Arrays.equals(written, Parameters.read(new WireReader(written)).write()), "they changed");
    }
}
