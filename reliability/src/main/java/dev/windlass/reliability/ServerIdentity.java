package dev.windlass.reliability;

import dev.windlass.reliability.support.X25519;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.SecureRandom;

/**
 * A server's long-term key pair. Keep it in a file, so that clients can pin its {@link ServerKey} across restarts:
 *
 * <pre>{@code
 * ServerIdentity identity = ServerIdentity.loadOrCreate(Path.of("server.identity"));
 * System.out.println("Players pin " + identity.serverKey());
 * Endpoint server = Endpoint.builder().identity(identity).listener(listener).listen(7777);
 * }</pre>
 *
 * <p>Whoever can read the file can pose as the server. An identity is immutable, and its secret half appears in no
 * {@code toString} or exception message.
 */
public final class ServerIdentity {
    // A file is a few hundred bytes. The limit stops a wrong path from filling the heap.
    private static final int MAX_FILE_BYTES = 64 * 1024;

    private final byte[] privateKey;
    private final ServerKey serverKey;

    ServerIdentity(byte[] privateKey) {
        this.privateKey = privateKey.clone();
        this.serverKey = ServerKey.of(X25519.publicKey(privateKey));
    }

    /** Returns a new, random identity. */
    public static ServerIdentity generate() {
        return new ServerIdentity(X25519.newPrivateKey(new SecureRandom()));
    }

    /**
     * Reads a file that {@link #save} wrote. Line endings, a byte-order mark, blank lines and blanks that an editor
     * added make no difference.
     *
     * @throws IOException if the file is missing, unreadable, damaged or from a newer release, with a message that
     *     names the file and the cause
     */
    public static ServerIdentity load(Path file) throws IOException {
        try {
            return IdentityFormat.read(SecretFiles.read(file, MAX_FILE_BYTES));
        } catch (IOException e) {
            throw failure("load", file, e);
        }
    }

    /**
     * Loads the file, or, if there is none, saves a new identity there. An existing file is never replaced, not even
     * a damaged one, and processes that race to create it all get the same identity.
     *
     * @throws IOException as for {@link #load} and {@link #save}
     */
    public static ServerIdentity loadOrCreate(Path file) throws IOException {
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            ServerIdentity fresh = generate();
            try {
                if (SecretFiles.create(file, IdentityFormat.write(fresh))) {
                    return fresh;
                }
            } catch (IOException e) {
                throw failure("create", file, e);
            }
        }
        return load(file);
    }

    /**
     * Writes this identity to a file that only its owner can read, and makes any missing directories. An existing file
     * is replaced in one step, so a crash leaves the old identity or the new one. To keep an existing file, use {@link
     * #loadOrCreate}.
     *
     * @throws IOException with a message that names the file and the cause
     */
    public void save(Path file) throws IOException {
        try {
            SecretFiles.replace(file, IdentityFormat.write(this));
        } catch (IOException e) {
            throw failure("save", file, e);
        }
    }

    /** Returns the public half, for clients to pin. */
    public ServerKey serverKey() {
        return serverKey;
    }

    byte[] privateKey() {
        return privateKey.clone();
    }

    /** Returns a description that shows the public half only. */
    @Override
    public String toString() {
        return "ServerIdentity[" + serverKey + "]";
    }

    private static IOException failure(String verb, Path file, IOException cause) {
        return new IOException(
                "Cannot " + verb + " the server identity " + file + ": " + SecretFiles.explain(cause), cause);
    }
}
