package dev.windlass.reliability.behaviour;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.DisconnectReason;

/** Assertions that JUnit lacks. */
final class Checks {
    private Checks() {}

    static void assertBetween(long least, long most, long actual, String what) {
        assertTrue(least <= actual && actual <= most, what + ": " + actual + " is not from " + least + " to " + most);
    }

    static void assertMentions(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), "\"" + part + "\" is missing from: " + text);
        }
    }

    static void assertEnded(DisconnectReason reason, boolean byPeer, Disconnect actual) {
        assertEquals(reason, actual.reason(), actual.detail());
        assertEquals(byPeer, actual.byPeer(), "byPeer of " + actual);
    }
}
