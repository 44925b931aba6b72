package dev.windlass.samples.cli;

import dev.windlass.reliability.Endpoint;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.ExitCode;

/** Ends a command with one line for a person, and no stack trace. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int exitCode;

    /** The command could not do its job: exit code 1. */
    public Failure(String message) {
        this(message, ExitCode.SOFTWARE);
    }

    private Failure(String message, int exitCode) {
        super(message);
        this.exitCode = exitCode;
    }

    /** The command line was wrong: exit code 2. */
    public static Failure usage(String message) {
        return new Failure(message, ExitCode.USAGE);
    }

    /** Throws a {@link #usage} failure unless the condition holds. */
    public static void require(boolean condition, String message) {
        if (!condition) {
            throw usage(message);
        }
    }

    /** Throws a failure if the endpoint has ended, as when its transport breaks. Polling it would do nothing. */
    public static void requireRunning(Endpoint endpoint) {
        CompletableFuture<Void> terminated = endpoint.terminated().toCompletableFuture();
        if (terminated.isDone()) {
            Throwable cause = terminated.handle((unused, error) -> error).join();
            while (cause instanceof CompletionException) {
                cause = cause.getCause();
            }
            throw new Failure("the endpoint has stopped" + (cause == null ? "" : ": " + cause.getMessage()));
        }
    }

    /** Returns the code that the process should exit with. */
    public int exitCode() {
        return exitCode;
    }
}
