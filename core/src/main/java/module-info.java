/** Packet headers, wrapping IDs and duplicate detection, and the interface that a transport implements. */
module dev.windlass.core {
    requires static org.jspecify;

    exports dev.windlass.core;
    exports dev.windlass.core.spi;
}
