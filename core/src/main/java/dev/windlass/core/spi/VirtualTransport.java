package dev.windlass.core.spi;

import java.util.function.LongSupplier;

/**
 * A transport on virtual time, where no thread may wait: {@link #await} returns at once, and the simulation does
 * what an endpoint's own thread would. Only a simulator implements it; a real transport implements {@link Transport}.
 *
 * <p>A method that a later release adds will have a default.
 */
public interface VirtualTransport extends Transport {
    /**
     * Has the simulation run {@code step} from now until the transport is closed: at once, whenever a datagram
     * arrives, after a {@link #wakeUp}, and when the nanoseconds that the last step returned have passed.
     */
    void drive(LongSupplier step);

    /** Runs the simulation until this transport is closed. Called from inside the simulation, it returns at once. */
    void runUntilClosed();
}
