package dev.windlass.transport.aeron;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.agrona.concurrent.SleepingMillisIdleStrategy;

/** Opens transports on loopback, moves numbered datagrams between them, and closes all it was given. */
final class Rig implements AutoCloseable {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final ArrayDeque<AutoCloseable> open = new ArrayDeque<>();

    record Datagram(SocketAddress sender, int number, int size) {}

    static AeronTransportProvider.Builder aeron(boolean ipc) {
        return AeronTransportProvider.builder().ipc(ipc);
    }

    <T extends AutoCloseable> T own(T resource) {
        open.push(resource);
        return resource;
    }

    Transport listen(AeronTransportProvider.Builder settings) throws IOException {
        return own(settings.build().open(TransportOptions.listen(ANY_PORT)));
    }

    Transport dial(AeronTransportProvider.Builder settings) throws IOException {
        return own(settings.build().open(TransportOptions.dial(ANY_PORT)));
    }

    /** Starts a driver such as an operator would, but with quick timers. */
    MediaDriver driver(Path directory, Duration clientTimeout) {
        return own(MediaDriver.launch(new MediaDriver.Context()
                .aeronDirectoryName(directory.toString())
                .threadingMode(ThreadingMode.SHARED)
                .sharedIdleStrategy(new SleepingMillisIdleStrategy())
                .counterValuesBufferLength(1 << 20)
                .timerIntervalNs(TimeUnit.MILLISECONDS.toNanos(20))
                .statusMessageTimeoutNs(TimeUnit.MILLISECONDS.toNanos(50))
                .imageLivenessTimeoutNs(TimeUnit.SECONDS.toNanos(2))
                .clientLivenessTimeoutNs(clientTimeout.toNanos())
                .publicationUnblockTimeoutNs(2 * clientTimeout.toNanos())));
    }

    static SocketAddress resolve(Transport from, SocketAddress address) {
        return from.resolve(address).toCompletableFuture().join().get(0);
    }

    static SendResult offer(Transport from, SocketAddress to, int number, int size) throws IOException {
        return from.send(ByteBuffer.allocate(size).putInt(0, number), to);
    }

    static void send(Transport from, SocketAddress to, int number) throws Exception {
        until("datagram " + number + " is sent", () -> offer(from, to, number, 1200) == SendResult.SENT);
    }

    static Datagram poll(Transport at) throws IOException {
        ByteBuffer into = ByteBuffer.allocate(2048);
        SocketAddress sender = at.receive(into);
        return sender == null ? null : new Datagram(sender, into.getInt(0), into.position());
    }

    static Datagram receive(Transport at) throws Exception {
        Datagram[] received = new Datagram[1];
        until("a datagram arrives", () -> (received[0] = poll(at)) != null);
        return received[0];
    }

    /** Sends a datagram there and back, and returns the client's address at the server. */
    static SocketAddress echo(Transport client, SocketAddress to, Transport server, int number) throws Exception {
        send(client, to, number);
        Datagram request = receive(server);
        require(number, request.number());
        send(server, request.sender(), -number);
        require(new Datagram(to, -number, 1200), receive(client));
        return request.sender();
    }

    static void until(String what, Callable<Boolean> condition) throws Exception {
        long startNanos = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - startNanos > TimeUnit.SECONDS.toNanos(60)) {
                throw new AssertionError("timed out before " + what);
            }
            LockSupport.parkNanos(500_000);
        }
    }

    // Figures runs without JUnit.
    private static void require(Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    static long countLogs(Path aeronDirectory) {
        return Stream.of("publications", "images")
                .mapToLong(folder -> aeronDirectory.resolve(folder).toFile().list().length)
                .sum();
    }

    @Override
    public void close() {
        CloseHelper.closeAll(open);
    }
}
