package dev.windlass.reliability.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.reliability.rogue.Arena;
import dev.windlass.reliability.support.Addresses;
import java.net.InetSocketAddress;

/** A text is refused in printable words, or gives an address whose description reads back the same. */
public final class AddressesTarget {
    private AddressesTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        check(text);
        check(text + ":7777");
        check("[" + text + "]:7777");
    }

    private static void check(String text) {
        InetSocketAddress address;
        try {
            address = Addresses.parse(text);
        } catch (IllegalArgumentException refused) {
            Arena.check(refused.getMessage().startsWith("Bad address \""), refused);
            Arena.checkPrintable(refused.getMessage());
            return;
        }
        String described = Addresses.describe(address);
        Arena.checkPrintable(described);
        Arena.check(address.getPort() > 0 && Addresses.parse(described).equals(address), described);
    }
}
