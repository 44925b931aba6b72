/** The {@code nio} transport: plain UDP on a {@code DatagramChannel}. It exports nothing and is found as a service. */
module dev.windlass.transport.nio {
    requires static org.jspecify;
    requires dev.windlass.core;

    provides dev.windlass.core.spi.TransportProvider with
            dev.windlass.transport.nio.NioTransportProvider;
}
