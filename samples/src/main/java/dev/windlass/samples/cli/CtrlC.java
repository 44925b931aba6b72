package dev.windlass.samples.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into a request, and keeps the JVM alive until the main thread has had its last word.
 *
 * <pre>{@code
 * try (CtrlC ctrlC = new CtrlC(); Endpoint endpoint = ...) {   // in this order, so that the endpoint closes first
 *     while (!ctrlC.isPressed()) endpoint.poll(Duration.ofMillis(100));
 * }
 * }</pre>
 */
public final class CtrlC implements AutoCloseable {
    // A little more than an endpoint's default linger.
    private static final long PATIENCE_SECONDS = 12;
    private static final long GRACE_SECONDS = 5;

    private static volatile boolean shuttingDown;

    private final CompletableFuture<Long> pressedAtNanos = new CompletableFuture<>();
    private final Thread main = Thread.currentThread();
    private final Thread hook = new Thread(this::onShutdown, "windlass-ctrl-c");

    /** Starts to listen for the signal. Call it on the main thread. */
    public CtrlC() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Exits with this code. After a signal it returns, and the JVM ends with the main thread. */
    public static void exit(int code) {
        if (!shuttingDown) {
            System.exit(code);
        }
    }

    /** Returns whether the command should wind up. */
    public boolean isPressed() {
        return pressedAtNanos.isDone();
    }

    /** Returns whether winding up has taken so long that the command should stop waiting, and say what it knows. */
    public boolean isOverdue() {
        return isPressed() && System.nanoTime() - pressedAtNanos.join() > TimeUnit.SECONDS.toNanos(GRACE_SECONDS);
    }

    /** Runs the action, on another thread, when the signal comes. */
    @SuppressWarnings("FutureReturnValueIgnored") // The JVM is ending; nobody is left to hear of a failure.
    public void onPress(Runnable action) {
        pressedAtNanos.thenRun(action);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException hookIsRunning) {
            shuttingDown = true;
        }
    }

    private void onShutdown() {
        pressedAtNanos.complete(System.nanoTime());
        try {
            // Not just until close: a failure is printed after that.
            TimeUnit.SECONDS.timedJoin(main, PATIENCE_SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
