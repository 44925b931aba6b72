package dev.windlass.testkit;

/** A promise of the transport SPI, and the way to test it. */
record Rule(String name, Body body) {
    interface Body {
        void test(Bench bench) throws Exception;
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
