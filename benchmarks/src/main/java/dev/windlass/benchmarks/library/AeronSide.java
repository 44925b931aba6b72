package dev.windlass.benchmarks.library;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.FragmentAssembler;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FrameDescriptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.AgentInvoker;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Aeron over UDP, with a driver of its own that runs on the polling thread. A connection is a stream each way. */
final class AeronSide implements Side {
    private static final int STREAM_ID = 1;
    private static final int CYCLES_PER_POLL = 64;
    private static final int FRAGMENTS_PER_CYCLE = 256;
    private static final long DISTANT_NAK_RETRY_NANOS = 10_000_000;

    private final AgentInvoker driver;
    private final Aeron aeron;
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final List<FragmentAssembler> assemblers = new ArrayList<>();
    private final List<ExclusivePublication> publications = new ArrayList<>();
    private final UnsafeBuffer outgoing = new UnsafeBuffer();
    private @Nullable IOException failure;

    AeronSide(SideOptions options, Inbox inbox) throws IOException {
        String folder = Files.createTempDirectory(options.scratch(), "aeron")
                .resolve("driver")
                .toString();
        MediaDriver.Context context = new MediaDriver.Context()
                .aeronDirectoryName(folder)
                .threadingMode(ThreadingMode.INVOKER)
                .mtuLength(options.datagramBytes() & -FrameDescriptor.FRAME_ALIGNMENT)
                .socketRcvbufLength(Loopback.SOCKET_BUFFER_BYTES)
                .socketSndbufLength(Loopback.SOCKET_BUFFER_BYTES)
                .publicationTermBufferLength(options.distant() ? 1 << 20 : 4 << 20);
        if (options.distant()) {
            // The default asks again every 100 µs, which suits a LAN and floods a path of 100 ms.
            context.nakUnicastRetryDelayRatio(DISTANT_NAK_RETRY_NANOS / context.nakUnicastDelayNs());
        } else {
            // On a distant path the default of 128 KiB stays: it is that path's bandwidth-delay product.
            context.initialWindowLength(2 << 20);
        }
        driver = MediaDriver.launch(context).sharedAgentInvoker();
        aeron = Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(folder)
                .useConductorAgentInvoker(true)
                .driverAgentInvoker(driver)
                .errorHandler(error -> failure = new IOException(error))
                .unavailableImageHandler(image -> failure = new IOException("disconnected: image unavailable")));
        for (int i = 0; i < options.connections(); i++) {
            int connection = i;
            subscriptions.add(aeron.addSubscription("aeron:udp?endpoint=" + Loopback.HOST + ":0", STREAM_ID));
            assemblers.add(new FragmentAssembler((buffer, offset, length, header) -> inbox.onMessage(
                    connection,
                    length,
                    buffer.getLong(offset, ByteOrder.BIG_ENDIAN),
                    buffer.getLong(offset + Messages.STAMP_OFFSET, ByteOrder.BIG_ENDIAN))));
        }
    }

    @Override
    public SocketAddress address(int connection) throws IOException {
        String endpoint;
        while ((endpoint = subscriptions.get(connection).resolvedEndpoint()) == null) {
            poll();
        }
        return new InetSocketAddress(
                Loopback.ANY_PORT.getAddress(), Integer.parseInt(endpoint.substring(endpoint.lastIndexOf(':') + 1)));
    }

    @Override
    public void link(int connection, SocketAddress peer) {
        String channel = "aeron:udp?interface=%1$s|endpoint=%1$s:%2$d"
                .formatted(Loopback.HOST, ((InetSocketAddress) peer).getPort());
        publications.add(aeron.addExclusivePublication(channel, STREAM_ID));
    }

    @Override
    public boolean isReady() {
        return publications.stream().allMatch(publication -> publication.availableWindow() > 0)
                && subscriptions.stream().allMatch(Subscription::isConnected);
    }

    @Override
    public boolean trySend(int connection, byte[] message) {
        outgoing.wrap(message);
        ExclusivePublication publication = publications.get(connection);
        long result = publication.offer(outgoing);
        return result > 0 || (result == ExclusivePublication.ADMIN_ACTION && publication.offer(outgoing) > 0);
    }

    @Override
    public void poll() throws IOException {
        // A driver cycle moves one datagram for each stream.
        int work = 1;
        for (int cycle = 0; cycle < CYCLES_PER_POLL && work > 0; cycle++) {
            work = driver.invoke();
            for (int i = 0; i < subscriptions.size(); i++) {
                work += subscriptions.get(i).poll(assemblers.get(i), FRAGMENTS_PER_CYCLE);
            }
        }
        aeron.conductorAgentInvoker().invoke();
        if (failure != null) {
            throw failure;
        }
    }
}
