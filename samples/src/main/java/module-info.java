/** The {@code windlass} command. It exports nothing. */
module dev.windlass.samples {
    requires dev.windlass.reliability;
    requires info.picocli;
    requires static org.jspecify;

    opens dev.windlass.samples to
            info.picocli;
    opens dev.windlass.samples.cli to
            info.picocli;

    uses dev.windlass.core.spi.TransportProvider;
}
