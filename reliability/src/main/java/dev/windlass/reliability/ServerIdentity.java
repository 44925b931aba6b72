package dev.windlass.reliability;

/** A server's long-term key pair. */
public final class ServerIdentity {
    private ServerIdentity() {}
}
