package dev.windlass.transport.aeron;

import io.aeron.Image;
import io.aeron.exceptions.RegistrationException;

/** A client that dialled in. Only the driver can end an image, so this stays until then, and keeps it drained. */
final class InboundPeer extends Peer {
    private final Image requests;

    InboundPeer(Image requests, Driver driver, Medium medium) {
        super(medium.clientOf(requests));
        this.requests = requests;
        image = requests;
        publish(driver, medium.responsesToClient(requests.termBufferLength()).pairedWith(requests.correlationId()));
    }

    @Override
    boolean tend(long nowNanos) {
        try {
            collectPublication();
        } catch (RegistrationException refused) {
            Log.warn("cannot answer " + address + ": " + refused.getMessage());
            hangUp();
        }
        if (hasExpired(nowNanos)) {
            hangUp();
        }
        return !requests.isClosed();
    }

    @Override
    boolean isReady() {
        return true;
    }
}
