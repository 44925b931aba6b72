package dev.windlass.reliability.engine;

import dev.windlass.reliability.ServerKey;

/** An endpoint's key pair, handed over by the builder. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Identity(byte[] privateKey, ServerKey serverKey) {
    @Override
    public String toString() {
        return "Identity[" + serverKey + "]";
    }
}
