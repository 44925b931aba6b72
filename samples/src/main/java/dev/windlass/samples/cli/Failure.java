package dev.windlass.samples.cli;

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

    /** Returns the code that the process should exit with. */
    public int exitCode() {
        return exitCode;
    }
}
