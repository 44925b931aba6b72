package dev.windlass.reliability;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ServerKeyTest {
    private static final String TEXT = ServerIdentityTest.PUBLIC;

    @Test
    void everyKeySurvivesItsText() {
        Random random = new Random(1);
        for (int i = 0; i < 100; i++) {
            byte[] bytes = new byte[32];
            if (i > 0) {
                random.nextBytes(bytes);
            }
            ServerKey key = ServerKey.of(bytes);
            assertTrue(key.toString().matches("wlkey1-[a-z2-7]{56}"), key.toString());
            ServerKey parsed = ServerKey.parse(key.toString());
            assertArrayEquals(bytes, parsed.toByteArray());
            assertEquals(key, parsed);
            assertEquals(key.hashCode(), parsed.hashCode());
            assertNotEquals(ServerKey.parse(TEXT), key);
        }
    }

    @Test
    void blanksByteOrderMarkAndCaseMakeNoDifference() {
        String pasted = "\uFEFF \t" + TEXT.toUpperCase(Locale.ROOT) + "\u00A0\r\n";
        assertEquals(TEXT, ServerKey.parse(pasted).toString());
    }

    @Test
    void aTypoInAnyPlaceIsCaught() {
        for (int i = "wlkey1-".length(); i < TEXT.length(); i++) {
            char[] typed = TEXT.toCharArray();
            typed[i] = typed[i] == 'a' ? 'b' : 'a';
            assertRefused(new String(typed), "checksum");
        }
    }

    @Test
    void errorsNameTheCause() {
        assertRefused(" ", "empty");
        assertRefused("hunter2", "does not start with wlkey1-");
        assertRefused("public " + TEXT, "must stand alone");
        assertRefused('"' + TEXT + '"', "must stand alone");
        assertRefused(TEXT.substring(0, 40), "cut short");
        assertRefused(TEXT + "a", "too long");
        assertRefused(TEXT.substring(0, 62) + "0", "character 63");
        assertThrows(IllegalArgumentException.class, () -> ServerKey.of(new byte[31]));
    }

    @Test
    void aPastedSecretIsRefusedAndNeverEchoed() {
        String body = ServerIdentityTest.SECRET.substring("wlsecret1-".length());
        assertRefused(ServerIdentityTest.SECRET, "secret");
        assertRefused(ServerIdentityTest.GOLDEN, "secret");
        assertRefused(body, "does not start");
        assertRefused("wlkey1-" + body, "checksum");
    }

    @Test
    void callersCannotChangeAKey() {
        byte[] bytes = new byte[32];
        ServerKey key = ServerKey.of(bytes);
        bytes[0] = 1;
        key.toByteArray()[1] = 1;
        assertArrayEquals(new byte[32], key.toByteArray());
    }

    private static void assertRefused(String text, String cause) {
        Exception e = assertThrows(IllegalArgumentException.class, () -> ServerKey.parse(text));
        assertTrue(e.getMessage().contains(cause), e.getMessage());
        ServerIdentityTest.assertNoSecret(e);
    }
}
