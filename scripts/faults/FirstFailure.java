import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs test classes in order. At the first failure it writes the class, method and message to a file, and stops. */
final class FirstFailure implements TestExecutionListener {
    private final Path verdict;
    private String running;

    private FirstFailure(Path verdict) {
        this.verdict = verdict;
    }

    public static void main(String[] args) {
        FirstFailure listener = new FirstFailure(Path.of(args[0]));
        Launcher launcher = LauncherFactory.create();
        for (String name : List.of(args).subList(1, args.length)) {
            listener.running = name;
            launcher.execute(
                    LauncherDiscoveryRequestBuilder.request()
                            .selectors(DiscoverySelectors.selectClass(name))
                            .filters(TagFilter.excludeTags("slow"))
                            .build(),
                    listener);
        }
        System.exit(0);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() != TestExecutionResult.Status.FAILED) {
            return;
        }
        String method = test.getSource().orElse(null) instanceof MethodSource source ? source.getMethodName() : "";
        try {
            Files.write(verdict, List.of(running, method, String.valueOf(result.getThrowable().orElse(null))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        System.exit(1);
    }
}
