package dev.windlass.reliability.rogue;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.windlass.core.PacketHeader;
import dev.windlass.core.spi.TransportOptions;
import dev.windlass.core.spi.VirtualTransport;
import dev.windlass.reliability.handshake.NoiseInitiator;
import dev.windlass.reliability.handshake.NoiseResponder;
import dev.windlass.reliability.handshake.SessionKeys;
import dev.windlass.reliability.protect.PacketOpener;
import dev.windlass.reliability.protect.PacketSealer;
import dev.windlass.reliability.wire.ClearPacket;
import dev.windlass.reliability.wire.PacketType;
import dev.windlass.reliability.wire.Parameters;
import dev.windlass.reliability.wire.WireReader;
import dev.windlass.testkit.SimHost;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A simulated peer that can do the handshake from either side, and then seals whatever it is given. */
public final class Rogue {
    public static final int CONNECTION_ID = 0x0BAD_0001;
    public static final byte[] PROLOGUE = "Windlass 1".getBytes(US_ASCII);

    private static final byte[] EPHEMERAL_KEY = Arrays.copyOf("rogue ephemeral".getBytes(US_ASCII), 32);
    private static final NoiseResponder RESPONDER =
            new NoiseResponder(Arrays.copyOf("rogue static".getBytes(US_ASCII), 32));

    public final SimHost host;
    public final Heard heard = new Heard();

    /** Whether it acknowledges at once all that the victim has sent, received or not. */
    public boolean acking = true;

    private final VirtualTransport transport;
    private final SocketAddress victim;
    private final ByteBuffer inbound = ByteBuffer.allocate(2048);
    private final PacketHeader header = new PacketHeader();
    private final Map<Integer, byte[]> lastOfType = new HashMap<>();
    private NoiseInitiator initiator;
    private byte[] noiseHello;
    private PacketSealer sealer;
    private PacketOpener opener;
    private Parameters victimParameters;
    private long nextPacketId;

    Rogue(SimHost host, SocketAddress victim) {
        this.host = host;
        this.victim = victim;
        try {
            transport = host.open(TransportOptions.listen(new InetSocketAddress(0)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        transport.drive(this::receiveAll);
    }

    public SocketAddress address() {
        return transport.localAddress();
    }

    public boolean hasKeys() {
        return sealer != null;
    }

    public Parameters victimParameters() {
        return victimParameters;
    }

    /** Returns the last datagram of this type from the victim, or null. */
    public byte[] last(int type) {
        return lastOfType.get(type);
    }

    /** Returns the body of the last clear packet of this type from the victim. */
    public WireReader lastBody(int type) {
        byte[] datagram = last(type);
        header.wrap(ByteBuffer.wrap(datagram));
        return ClearPacket.read(header, datagram, datagram.length);
    }

    /** Returns the connection ID in the last packet of this type from the victim. */
    public int lastConnectionId(int type) {
        return ByteBuffer.wrap(last(type)).getInt(1);
    }

    /** Starts a handshake as a client. The keys come with the reply. */
    public void sendHello(byte[] parameters) {
        initiator = new NoiseInitiator(PROLOGUE, EPHEMERAL_KEY);
        noiseHello = initiator.writeHello(parameters);
        repeatHello();
    }

    /** Sends the last hello again, if there was one, with the last cookie, if there was one. */
    public void repeatHello() {
        if (noiseHello != null) {
            byte[] cookie = last(PacketType.COOKIE) == null
                    ? new byte[0]
                    : lastBody(PacketType.COOKIE).readBlock(16, "a cookie");
            byte[] body =
                    new Bytes().fixed(1, 2).block(cookie).block(noiseHello).toArray();
            sendDatagram(Packets.clear(PacketType.HELLO, CONNECTION_ID, 0, body));
        }
    }

    /** Answers the victim's last hello as a server. */
    public void sendReply(byte[] parameters) {
        WireReader body = lastBody(PacketType.HELLO);
        body.skip(2);
        body.readBlock(16, "a cookie");
        byte[] noise = body.readBlock(512, "a hello");
        NoiseResponder.Result result = RESPONDER.respond(PROLOGUE, EPHEMERAL_KEY, noise, parameters);
        onKeys(result.keys(), Arrays.copyOfRange(noise, 32, noise.length));
        byte[] reply = new Bytes().block(result.message()).toArray();
        sendDatagram(Packets.clear(PacketType.REPLY, victimParameters.connectionId(), 0, reply));
    }

    /** Sends what a first packet has: a clock, and the join payload or the acceptance. */
    public void sendJoin() {
        send(Frames.clock(transport.nanoTime()), Frames.message(Frames.JOIN, 0, new byte[0]));
    }

    /** Sends these frames as one sealed packet. */
    public void send(byte[]... frames) {
        sendDatagram(seal(Bytes.join(frames)));
    }

    public void skipPacketIds(long count) {
        nextPacketId += count;
    }

    public byte[] seal(byte[] frames) {
        ByteBuffer out = ByteBuffer.allocate(PacketHeader.MAX_LENGTH + frames.length + PacketSealer.TAG_BYTES);
        PacketHeader.write(out, PacketType.SEALED, victimParameters.connectionId(), nextPacketId, 4);
        sealer.seal(nextPacketId++, frames, frames.length, out.array(), out.position());
        return out.array();
    }

    public void sendDatagram(byte[] datagram) {
        try {
            transport.send(ByteBuffer.wrap(datagram), victim);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long receiveAll() {
        try {
            while (transport.receive(inbound.clear()) != null) {
                onDatagram(Arrays.copyOf(inbound.array(), inbound.position()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Long.MAX_VALUE;
    }

    private void onDatagram(byte[] datagram) {
        header.wrap(ByteBuffer.wrap(datagram));
        lastOfType.put(header.type(), datagram);
        if (header.type() == PacketType.REPLY && initiator != null && !hasKeys()) {
            NoiseInitiator.Result reply =
                    initiator.readReply(lastBody(PacketType.REPLY).readBlock(512, "a reply"));
            if (reply != null) {
                onKeys(reply.keys(), reply.payload());
            }
        } else if (header.type() == PacketType.SEALED && hasKeys()) {
            long id = header.packetId(heard.largestPacketId);
            byte[] plain = new byte[datagram.length];
            int length = opener.open(id, datagram, header.length(), datagram.length, plain);
            if (length >= 0 && heard.onPacket(id, new WireReader(plain).reset(0, length)) && acking) {
                send(Frames.clock(transport.nanoTime()), Frames.ack(0, heard.largestPacketId));
            }
        }
    }

    private void onKeys(SessionKeys keys, byte[] parameters) {
        victimParameters = Parameters.read(new WireReader(parameters));
        sealer = new PacketSealer(keys.sendKey(), 0);
        opener = new PacketOpener(keys.receiveKey(), 0);
    }
}
