/**
 * The {@code aeron} transport. It is found as a service and outranks {@code nio}. The JVM needs
 * {@code --add-exports java.base/jdk.internal.misc=org.agrona}.
 */
@SuppressWarnings("requires-automatic")
module dev.windlass.transport.aeron {
    requires static org.jspecify;
    requires transitive dev.windlass.core;
    requires io.aeron.client;
    requires io.aeron.driver;
    requires org.agrona;
    // Agrona uses it, and an automatic module cannot say so.
    requires java.management;

    exports dev.windlass.transport.aeron;

    provides dev.windlass.core.spi.TransportProvider with
            dev.windlass.transport.aeron.AeronTransportProvider;
}
