package dev.windlass.reliability;

/** The public half of a server's identity. */
public final class ServerKey {
    private ServerKey() {}
}
