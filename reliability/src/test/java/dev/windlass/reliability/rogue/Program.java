package dev.windlass.reliability.rogue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.DisconnectReason;
import dev.windlass.reliability.JoinRequest;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import dev.windlass.reliability.Receipt;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The victim's listener. It echoes to the honest client, notes what the others cause, and checks every callback. */
public final class Program implements Listener {
    /** The messages from rogues, a character for each byte. */
    public final List<String> messages = new ArrayList<>();

    public final List<Disconnect> disconnects = new ArrayList<>();
    public boolean acceptsAtOnce = true;
    public JoinRequest joinRequest;

    /** The newest connection with a rogue. */
    public Connection connection;

    SocketAddress honestAddress;

    private final Set<Connection> open = new HashSet<>();
    private final Set<Connection> ended = new HashSet<>();
    private final Set<Long> owedReceipts = new HashSet<>();
    private long nextTag;

    public void sendTracked(Channel channel, byte[] payload) {
        if (connection.sendTracked(channel, payload, ++nextTag)) {
            owedReceipts.add(nextTag);
        }
    }

    @Override
    public void onJoinRequest(JoinRequest request) {
        if (acceptsAtOnce || request.remoteAddress().equals(honestAddress)) {
            request.accept(null);
        } else {
            joinRequest = request;
        }
    }

    @Override
    public void onConnected(Connection from) {
        Arena.check(!ended.contains(from) && open.add(from), "onConnected came twice, or after the end");
        connection = isHonest(from) ? connection : from;
    }

    @Override
    public void onMessage(Connection from, Message message) {
        Arena.check(open.contains(from), "a message came outside its connection's life");
        if (isHonest(from)) {
            from.send(message.channel(), message.payload());
        } else {
            messages.add(new String(message.toByteArray(), ISO_8859_1));
        }
    }

    @Override
    public void onReceipt(Connection from, long tag, Receipt receipt) {
        Arena.check(!ended.contains(from) && owedReceipts.remove(tag), "a receipt came twice, or after the end");
    }

    @Override
    public void onDisconnected(Connection from, Disconnect disconnect) {
        open.remove(from);
        Arena.check(ended.add(from), "onDisconnected came twice");
        Arena.check(disconnect.reason() != DisconnectReason.TRANSPORT_FAILED, disconnect);
        Arena.check(disconnect.byPeer() || !disconnect.detail().contains("internal error"), disconnect);
        Arena.checkPrintable(disconnect.detail());
        if (!isHonest(from)) {
            disconnects.add(disconnect);
        }
    }

    @Override
    public void onError(Connection from, Exception error) {
        throw new AssertionError("a callback threw", error);
    }

    void checkAllEnded() {
        Arena.check(open.isEmpty(), "a connection had no onDisconnected");
        Arena.check(owedReceipts.isEmpty(), "a tracked message had no receipt");
    }

    private boolean isHonest(Connection from) {
        return from.remoteAddress().equals(honestAddress);
    }
}
