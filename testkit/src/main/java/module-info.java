/** A simulated network, impairment of real transports, and the checks that a transport must pass. */
module dev.windlass.testkit {
    requires transitive dev.windlass.core;
    requires static org.jspecify;

    exports dev.windlass.testkit;
}
