package dev.windlass.benchmarks.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class SequenceTest {
    @Test
    void connectionsAreNumberedApart() {
        Sequence sequence = new Sequence(2, 32);
        sequence.onMessage(0, 32, 0);
        sequence.onMessage(1, 32, 0);
        sequence.onMessage(0, 32, 1);
        sequence.verify(3);
        assertEquals(3, sequence.count());
    }

    @Test
    void aSwapARepeatAndAMissingTailAreCaught() {
        assertEquals("connection 0 got message 2 (32 B) in place of 1 (32 B)", fault(32, 0, 2, 1));
        assertEquals("connection 0 got message 1 (32 B) in place of 2 (32 B)", fault(32, 0, 1, 1));
        assertEquals("2 of 3 messages arrived", fault(32, 0, 1));
    }

    @Test
    void aWrongSizeIsCaught() {
        assertEquals("connection 0 got message 0 (31 B) in place of 0 (32 B)", fault(31, 0, 1, 2));
    }

    private static String fault(int size, long... numbers) {
        Sequence sequence = new Sequence(1, 32);
        for (long number : numbers) {
            sequence.onMessage(0, size, number);
        }
        return assertThrows(IllegalStateException.class, () -> sequence.verify(3))
                .getMessage();
    }
}
