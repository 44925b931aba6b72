package dev.windlass.benchmarks;

import com.google.gson.Gson;
import dev.windlass.benchmarks.measure.Readings;
import dev.windlass.benchmarks.workload.Catalog;
import dev.windlass.benchmarks.workload.Trial;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** A trial's JVM: takes the trial as JSON and a file name, and writes there the readings or the first failure. */
public final class TrialMain {
    private TrialMain() {}

    public static void main(String[] arguments) throws Exception {
        Trial trial = new Gson().fromJson(arguments[0], Trial.class);
        CompletableFuture<Readings> outcome = new CompletableFuture<>();
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> outcome.complete(failed(error)));
        Runnable measure = () -> {
            try {
                outcome.complete(Catalog.select(trial.workload()).get(0).body().run(trial));
            } catch (Exception e) {
                outcome.complete(failed(e));
            }
        };
        new Thread(measure, "trial").start();
        try {
            Files.writeString(Path.of(arguments[1]), new Gson().toJson(outcome.join()));
        } finally {
            System.exit(0);
        }
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is the trial's log.
    private static Readings failed(Throwable error) {
        error.printStackTrace();
        Throwable cause = error;
        // A wrapper with nothing to add has its cause's description as its message.
        while (cause.getCause() != null && cause.getCause().toString().equals(cause.getMessage())) {
            cause = cause.getCause();
        }
        return Readings.failed(
                cause instanceof Error || cause.getMessage() == null ? cause.toString() : cause.getMessage());
    }
}
