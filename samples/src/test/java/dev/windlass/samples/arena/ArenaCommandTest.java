package dev.windlass.samples.arena;

import dev.windlass.samples.Outcome;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ArenaCommandTest {
    @Test
    void withoutADisplayItNamesTheHeadlessForm() {
        Outcome.of("arena", "-Djava.awt.headless=true").expect(1, "no display", "windlass arena serve");
    }

    @ParameterizedTest
    @CsvSource({
        "arena --name <html>,a name is",
        "arena --loss 80%,50% or less",
        "arena serve --bots 16,0 to 15",
        "arena --bots 2 serve,put --bots after 'serve'",
        "arena join localhost:1 --lan,cannot go with"
    })
    void aMistakeIsNamed(String line, String cause) {
        Outcome.of(line.split(" ", -1)).expect(2, cause);
    }

    @Test
    void findListsAServerOnLoopback() {
        HostOptions options = new HostOptions();
        CommandLine.populateCommand(options, "--bots=0", "--port=0");
        AtomicBoolean stop = new AtomicBoolean();
        try (Host host = new Host(options, new PrintWriter(Writer.nullWriter()))) {
            CompletableFuture<Void> running = CompletableFuture.runAsync(() -> host.run(stop::get));
            int port = host.address().getPort();
            Outcome outcome = Outcome.of("arena", "find", "--port=" + port);
            stop.set(true);
            running.join();
            outcome.expect(0, "127.0.0.1:" + port + "  arena/1 0 of 16 players");
        }
    }
}
