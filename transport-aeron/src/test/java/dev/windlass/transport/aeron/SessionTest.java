package dev.windlass.transport.aeron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.windlass.core.spi.SendResult;
import dev.windlass.core.spi.Transport;
import dev.windlass.core.spi.TransportOptions;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.SetupFlyweight;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest {
    private final Rig rig = new Rig();

    @AfterEach
    void closeAll() {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClientPastTheCapWaitsUntilAPlaceIsFree(boolean ipc) throws Exception {
        Transport server = rig.listen(Rig.aeron(ipc).maxSessions(1));
        Transport uncapped = rig.listen(Rig.aeron(ipc));
        Transport first = rig.dial(Rig.aeron(ipc));
        Transport second = rig.dial(Rig.aeron(ipc));
        SocketAddress to = Rig.resolve(first, server.localAddress());
        SocketAddress firstAddress = Rig.echo(first, to, server, 1);

        assertEquals(SendResult.BLOCKED, Rig.offer(second, to, 2, 32));
        // Two later set-ups, one after the other, are the measure of how long it would have taken.
        for (Transport client : List.of(first, second)) {
            Rig.echo(client, Rig.resolve(client, uncapped.localAddress()), uncapped, 3);
        }
        assertEquals(SendResult.BLOCKED, Rig.offer(second, to, 2, 32));

        first.close();
        assertNotEquals(firstAddress.toString(), Rig.echo(second, to, server, 4).toString());
        assertEquals(SendResult.FAILED, Rig.offer(server, firstAddress, 5, 32));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRestartedServerIsReachedAgain(boolean ipc) throws Exception {
        Transport server = rig.listen(Rig.aeron(ipc));
        Transport client = rig.dial(Rig.aeron(ipc));
        SocketAddress to = Rig.resolve(client, server.localAddress());
        Rig.echo(client, to, server, 1);

        server.close();
        requireAnswer(client, to, rig.own(Rig.aeron(ipc).build().open(TransportOptions.listen(to))));
    }

    @Test
    void aServerThatVanishedWithoutAWordIsReachedAgain() throws Exception {
        Transport server = rig.listen(Rig.aeron(false));
        Transport client = rig.dial(Rig.aeron(false));
        Relay relay = rig.own(new Relay(server.localAddress(), Duration.ZERO));
        SocketAddress to = Rig.resolve(client, relay.address());
        Rig.echo(client, to, server, 1);

        relay.lose(packet -> true);
        server.close();
        Transport again = rig.own(Rig.aeron(false).build().open(TransportOptions.listen(server.localAddress())));
        relay.lose(packet -> false);
        requireAnswer(client, to, again);
    }

    @Test
    void aStrangerCannotChooseItsMemoryOrBreakTheFramesOfOthers() throws Exception {
        Transport server = rig.listen(Rig.aeron(false));
        Transport client = rig.dial(Rig.aeron(false));
        SocketAddress to = Rig.resolve(client, server.localAddress());
        DatagramChannel stranger =
                rig.own(DatagramChannel.open(StandardProtocolFamily.INET).bind(Rig.ANY_PORT));

        // The driver answers each set-up that it accepts, in order, with a status message for that session.
        stranger.send(setup(1, 1 << 30), to);
        stranger.send(setup(2, 64 << 10), to);
        ByteBuffer answer = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);
        stranger.configureBlocking(false);
        Rig.until("a set-up is answered", () -> stranger.receive(answer) != null);
        assertEquals(2, answer.getInt(8));

        for (int claimedLength : new int[] {Integer.MAX_VALUE - 40, -64, 8, 1 << 14}) {
            stranger.send(data(claimedLength, 66), to);
        }
        stranger.send(data(64, 7), to);
        Rig.Datagram sound = Rig.receive(server);
        assertEquals(new Rig.Datagram(stranger.getLocalAddress(), 7, 32), sound);
        Rig.echo(client, to, server, 1);
    }

    private static ByteBuffer setup(int sessionId, int termLength) {
        ByteBuffer frame = ByteBuffer.allocate(SetupFlyweight.HEADER_LENGTH);
        new SetupFlyweight(new UnsafeBuffer(frame))
                .sessionId(sessionId)
                .streamId(UdpMedium.STREAM_ID)
                .termLength(termLength)
                .mtuLength(1408)
                .headerType(HeaderFlyweight.HDR_TYPE_SETUP)
                .frameLength(SetupFlyweight.HEADER_LENGTH);
        return frame;
    }

    private static ByteBuffer data(int claimedLength, int number) {
        ByteBuffer frame = ByteBuffer.allocate(64).putInt(32, number);
        new DataHeaderFlyweight(new UnsafeBuffer(frame))
                .sessionId(2)
                .streamId(UdpMedium.STREAM_ID)
                .headerType(HeaderFlyweight.HDR_TYPE_DATA)
                .flags(DataHeaderFlyweight.BEGIN_AND_END_FLAGS)
                .frameLength(claimedLength);
        return frame;
    }

    private static void requireAnswer(Transport client, SocketAddress to, Transport server) throws Exception {
        Rig.until("the server's answer arrives", () -> {
            Rig.offer(client, to, 8, 32);
            Rig.Datagram request = Rig.poll(server);
            if (request != null) {
                Rig.offer(server, request.sender(), 9, 32);
            }
            return new Rig.Datagram(to, 9, 32).equals(Rig.poll(client));
        });
    }
}
