package dev.windlass.transport.aeron;

import io.aeron.Aeron;
import io.aeron.Image;
import io.aeron.exceptions.AeronException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A server's subscription, and the clients that wait there to be let in. */
final class Acceptor implements AutoCloseable {
    private static final long OPEN_NANOS = TimeUnit.SECONDS.toNanos(15);

    private final Driver driver;
    private final Queue<Image> waiting = new ConcurrentLinkedQueue<>();
    private long subscriptionId = Aeron.NULL_VALUE;
    private long portHolderId = Aeron.NULL_VALUE;

    private Acceptor(Driver driver) {
        this.driver = driver;
    }

    static Acceptor open(Driver driver, Medium medium, InetSocketAddress local) throws IOException {
        Acceptor acceptor = new Acceptor(driver);
        String cannot = "cannot listen on " + Ports.describe(local) + ": ";
        try {
            if (acceptor.subscribe(medium)) {
                return acceptor;
            }
        } catch (AeronException e) {
            acceptor.close();
            driver.requireAlive();
            BindException refusal = new BindException(cannot + "Aeron's media driver said: " + e.getMessage());
            refusal.initCause(e);
            throw refusal;
        }
        acceptor.close();
        driver.requireAlive();
        throw new IOException(cannot + "Aeron's media driver does not answer; restart it");
    }

    // Aeron's blocking calls are avoided throughout: an interrupt during one ends the client for all who share it.
    private boolean subscribe(Medium medium) {
        Aeron aeron = driver.aeron();
        Medium.Route requests = medium.requestsFromClients();
        subscriptionId = aeron.asyncAddSubscription(requests.channel(), requests.streamId(), waiting::add, null);
        if (!driver.stepUntil(() -> aeron.getSubscription(subscriptionId) != null, OPEN_NANOS)) {
            return false;
        }
        Medium.Route holder = medium.portHolder();
        if (holder != null) {
            portHolderId = aeron.asyncAddExclusivePublication(holder.channel(), holder.streamId());
            return driver.stepUntil(() -> aeron.getExclusivePublication(portHolderId) != null, OPEN_NANOS);
        }
        return true;
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    /** Returns the client that has waited longest. */
    @Nullable
    Image next() {
        Image image = waiting.poll();
        while (image != null && image.isClosed()) {
            image = waiting.poll();
        }
        return image;
    }

    /** Drops what those who must wait have sent: the driver frees an image only once it has been read to its end. */
    void drainWaiting() {
        waiting.removeIf(Image::isClosed);
        for (Image image : waiting) {
            image.poll((buffer, offset, length, header) -> {}, Integer.MAX_VALUE);
        }
    }

    @Override
    public void close() {
        try {
            driver.aeron().asyncRemovePublication(portHolderId);
            driver.aeron().asyncRemoveSubscription(subscriptionId);
        } catch (AeronException driverGone) {
            Log.debug(driverGone);
        }
    }
}
