package dev.windlass.transport.aeron;

import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.exceptions.AeronEvent;
import io.aeron.exceptions.ControlProtocolException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.status.CountersReader;

/** A media driver in this JVM. It has no thread of its own. */
final class EmbeddedDriver implements AutoCloseable {
    /** The silence after which a peer's stream is given up. A restarted server is reachable again after this. */
    static final long PEER_TIMEOUT_MILLIS = 2000;

    private static final long NEVER_NANOS = TimeUnit.DAYS.toNanos(3650);

    // A session takes ten counters, and keeps them for a moment after it has ended.
    private static final int COUNTERS_PER_SESSION = 16;

    private final DriverDirectory directory;
    private final MediaDriver driver;

    private EmbeddedDriver(DriverDirectory directory, MediaDriver driver) {
        this.directory = directory;
        this.driver = driver;
    }

    static EmbeddedDriver launch(String name, Settings settings) throws IOException {
        DriverDirectory directory = DriverDirectory.create(name);
        try {
            return new EmbeddedDriver(directory, MediaDriver.launch(context(directory, settings)));
        } catch (RuntimeException | InternalError e) {
            directory.close();
            throw new IOException(
                    "cannot start Aeron's media driver in " + directory.aeronDirectory() + " (" + e
                            + "): check the free space there, and any aeron.* system properties",
                    e);
        }
    }

    private static MediaDriver.Context context(DriverDirectory directory, Settings settings) {
        // With IPC, clients are other processes, which may die. Otherwise a breakpoint must not evict the only one.
        long clientTimeoutNanos = settings.ipc() ? TimeUnit.SECONDS.toNanos(60) : NEVER_NANOS;
        int countersBytes = settings.maxSessions() * COUNTERS_PER_SESSION * CountersReader.COUNTER_LENGTH;
        return new MediaDriver.Context()
                .aeronDirectoryName(directory.aeronDirectory().toString())
                .threadingMode(ThreadingMode.INVOKER)
                .asyncTaskExecutorThreads(0)
                .errorHandler(EmbeddedDriver::onError)
                .receiveChannelEndpointSupplier(FrameGuard::new)
                .sendChannelEndpointSupplier(ResponseSocket::orPlain)
                .sendToStatusMessagePollRatio(1)
                .streamSessionLimit(settings.maxSessions())
                .counterValuesBufferLength(Math.max(1 << 20, countersBytes))
                .lowStorageWarningThreshold(0)
                .reResolutionCheckIntervalNs(0)
                .timerIntervalNs(TimeUnit.MILLISECONDS.toNanos(20))
                // The set-up of a response channel waits for one of these.
                .statusMessageTimeoutNs(TimeUnit.MILLISECONDS.toNanos(100))
                .imageLivenessTimeoutNs(TimeUnit.MILLISECONDS.toNanos(PEER_TIMEOUT_MILLIS))
                .publicationConnectionTimeoutNs(TimeUnit.MILLISECONDS.toNanos(PEER_TIMEOUT_MILLIS))
                .clientLivenessTimeoutNs(clientTimeoutNanos)
                .publicationUnblockTimeoutNs(2 * clientTimeoutNanos);
    }

    // The quiet kinds come of peers that leave while their session is being set up.
    private static void onError(Throwable error) {
        if (error instanceof AeronEvent
                || error instanceof ControlProtocolException
                || error instanceof IllegalArgumentException) {
            Log.debug(error);
        } else {
            Log.warn("Aeron's media driver: " + error);
        }
    }

    Path aeronDirectory() {
        return directory.aeronDirectory();
    }

    /** Runs the sender, the receiver and the conductor once, and returns the amount of work done. */
    int step() {
        return driver.sharedAgentInvoker().invoke();
    }

    @Override
    public void close() {
        try {
            driver.close();
        } finally {
            directory.close();
        }
    }
}
