package dev.windlass.reliability.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SafeTextTest {
    @Test
    void encodingKeepsEveryWholeCharacterThatFits() {
        String[] expected = {"", "a", "a", "aé", "aé", "aé", "aé€", "aé€", "aé€", "aé€", "aé€😀", "aé€😀"};
        for (int limit = 0; limit < expected.length; limit++) {
            assertEquals(expected[limit], new String(SafeText.encode("aé€😀", limit), UTF_8));
        }
        assertEquals("ab", new String(SafeText.encode("ab😀", 2), UTF_8));
        assertEquals("ab", new String(SafeText.encode("ab😀", 3), UTF_8));
    }

    @Test
    void whatCouldSteerATerminalIsReplaced() {
        for (int c : new int[] {0, 9, 10, 13, 27, 0x7F, 0x85, 0x9B, 0x2028, 0x2029, 0x202A, 0x202E, 0x2066, 0x2069}) {
            assertEquals("a\uFFFDb", roundTrip("a" + Character.toString(c) + "b"));
        }
    }

    @Test
    void ordinaryTextSurvives() {
        String text = "Grüße, 世界, שלום 👩\u200D🚀";
        assertEquals(text, roundTrip(text));
    }

    @Test
    void malformedBytesInTheRangeAreReplaced() {
        assertEquals("a\uFFFDb", SafeText.decode(new byte[] {'x', 'a', (byte) 0xFF, 'b', 'y'}, 1, 3));
    }

    private static String roundTrip(String text) {
        byte[] bytes = SafeText.encode(text, 100);
        return SafeText.decode(bytes, 0, bytes.length);
    }
}
