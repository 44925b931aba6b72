package dev.windlass.samples.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.reliability.Channel;
import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Disconnect;
import dev.windlass.reliability.Listener;
import dev.windlass.reliability.Message;
import dev.windlass.samples.cli.Text;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** The client's side. Callbacks come on the endpoint's thread, while another thread says things. */
final class ChatClient implements Listener {
    private final Consumer<Connection> greeter;
    private final Consumer<String> screen;
    private final CompletableFuture<Boolean> joined = new CompletableFuture<>();
    private final CompletableFuture<Disconnect> ended = new CompletableFuture<>();
    private final Semaphore writable = new Semaphore(0);

    ChatClient(Consumer<Connection> greeter, Consumer<String> screen) {
        this.greeter = greeter;
        this.screen = screen;
    }

    @Override
    public void onConnected(Connection connection) {
        greeter.accept(connection);
        joined.complete(true);
    }

    @Override
    public void onMessage(Connection connection, Message message) {
        // The message is only lent; toUtf8 makes the copy that may be kept.
        screen.accept(Text.printable(message.toUtf8()));
    }

    @Override
    public void onWritable(Connection connection, Channel channel) {
        writable.release();
    }

    /** Comes for a failed attempt too, so nobody is left waiting. */
    @Override
    public void onDisconnected(Connection connection, Disconnect disconnect) {
        joined.complete(false);
        ended.complete(disconnect);
        writable.release();
    }

    /** Waits for the server's answer, and returns whether it let this client in. */
    boolean awaitJoin() {
        return joined.join();
    }

    Disconnect awaitEnd() {
        return ended.join();
    }

    /** Queues a line, a very long one in pieces. Returns false if the connection ended first. */
    boolean say(Connection connection, String line) {
        int[] text = line.codePoints().toArray();
        int from = 0;
        do {
            int count = Math.min(text.length - from, ChatProtocol.MAX_LINE_CODE_POINTS);
            byte[] piece = new String(text, from, count).getBytes(UTF_8);
            // A pipe can be faster than the network. Where send would overflow the queue, trySend says "wait".
            while (!connection.trySend(ChatProtocol.LINES, piece)) {
                if (ended.isDone()) {
                    return false;
                }
                writable.acquireUninterruptibly();
            }
            from += count;
        } while (from < text.length);
        return true;
    }
}
