package dev.windlass.reliability.support;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class X25519Test {
    // RFC 7748, section 6.1.
    private static final byte[] ALICE = hex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
    private static final String BOB_PUBLIC = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f";
    private static final byte[] SHARED = hex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742");

    @Test
    void matchesThePublishedExchange() {
        assertArrayEquals(
                hex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"), X25519.publicKey(ALICE));
        assertArrayEquals(SHARED, X25519.agree(ALICE, hex(BOB_PUBLIC)));
    }

    @Test
    void theTopBitOfAPublicKeyIsIgnored() {
        byte[] bob = hex(BOB_PUBLIC);
        bob[31] |= (byte) 0x80;
        assertArrayEquals(SHARED, X25519.agree(ALICE, bob));
    }

    @Test
    void lowOrderPointsAndWrongLengthsGiveNull() {
        for (String point : List.of(
                "00".repeat(32),
                "01" + "00".repeat(31),
                "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
                "ec" + "ff".repeat(30) + "7f",
                "ed" + "ff".repeat(30) + "7f",
                "ee" + "ff".repeat(31),
                "",
                "09".repeat(33))) {
            assertNull(X25519.agree(ALICE, hex(point)), point);
        }
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
