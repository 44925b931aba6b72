package dev.windlass.reliability.handshake;

/** The two keys that a handshake yields, named from this end's side. The arrays are not copied. */
public final class SessionKeys {
    private final byte[] sendKey;
    private final byte[] receiveKey;

    /** Wraps two keys of 32 bytes. */
    public SessionKeys(byte[] sendKey, byte[] receiveKey) {
        this.sendKey = sendKey;
        this.receiveKey = receiveKey;
    }

    /** Returns the key that seals this end's packets. */
    public byte[] sendKey() {
        return sendKey;
    }

    /** Returns the key that opens the peer's packets. */
    public byte[] receiveKey() {
        return receiveKey;
    }
}
