package dev.windlass.samples;

import dev.windlass.reliability.ServerIdentity;
import dev.windlass.samples.cli.Failure;
import dev.windlass.samples.cli.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "keygen", description = "Make a server's identity file, and print the key for clients to pin.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class KeygenCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "The identity file. Default: server.identity.")
    Path file = Path.of("server.identity");

    @Option(names = "--show", description = "Print the key of an existing file, and change nothing.")
    boolean show;

    @Option(names = "--force", description = "Replace an existing file. Clients that pinned its key are locked out.")
    boolean force;

    @Override
    public void run() {
        Failure.require(!(show && force), "--show changes nothing, so it cannot go with --force");
        ServerIdentity identity = show ? Keys.load(file) : create();
        spec.commandLine().getOut().println(identity.serverKey());
    }

    private ServerIdentity create() {
        if (Files.isDirectory(file)) {
            throw new Failure("'" + file + "' is a folder; name a file, such as " + file.resolve("server.identity"));
        }
        if (!force && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new Failure(file + " exists already; --show prints its key, and --force replaces it");
        }
        try {
            // Without --force, even a file that appears at this very moment is kept.
            ServerIdentity identity = force ? ServerIdentity.generate() : ServerIdentity.loadOrCreate(file);
            if (force) {
                identity.save(file);
            }
            spec.commandLine()
                    .getErr()
                    .println("Wrote " + file + "; keep it secret. Clients pin this with --server-key:");
            return identity;
        } catch (IOException e) {
            throw new Failure(String.valueOf(e.getMessage()));
        }
    }
}
