package dev.windlass.samples.demo;

import dev.windlass.reliability.Delivery;
import java.util.List;

/** One row of the demo: a delivery, and whether the sender may repeat messages ahead of a loss. */
record Mode(Delivery delivery, boolean redundancy, String promise) {
    static final List<Mode> ALL = List.of(
            new Mode(Delivery.UNRELIABLE, true, "at most once"),
            new Mode(Delivery.IN_ORDER, true, "at most once, never older"),
            new Mode(Delivery.LATEST, true, "never older, and the last one lands"),
            new Mode(Delivery.RELIABLE, true, "exactly once"),
            new Mode(Delivery.RELIABLE_IN_ORDER, true, "exactly once, in order"),
            new Mode(Delivery.RELIABLE_IN_ORDER, false, "exactly once, in order"));

    String label() {
        return delivery + (redundancy ? "" : ", no redundancy");
    }
}
