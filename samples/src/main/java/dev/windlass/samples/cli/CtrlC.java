package dev.windlass.samples.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into a request, and keeps the JVM alive until the command has closed this.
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

    private final CompletableFuture<Boolean> pressed = new CompletableFuture<>();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Thread hook = new Thread(this::onShutdown, "windlass-ctrl-c");

    /** Starts to listen for the signal. */
    public CtrlC() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Returns whether the command should wind up. */
    public boolean isPressed() {
        return pressed.isDone();
    }

    /** Runs the action, on another thread, when the signal comes. */
    @SuppressWarnings("FutureReturnValueIgnored") // The JVM is ending; nobody is left to hear of a failure.
    public void onPress(Runnable action) {
        pressed.thenRun(action);
    }

    @Override
    public void close() {
        closed.complete(true);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyShuttingDown) {
            // The hook is running, and has just been released.
        }
    }

    private void onShutdown() {
        pressed.complete(true);
        closed.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }
}
