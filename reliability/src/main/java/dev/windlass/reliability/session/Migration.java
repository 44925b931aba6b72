package dev.windlass.reliability.session;

import java.net.SocketAddress;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/**
 * Follows a peer to a new address, once that address has answered a challenge. Until then it gets challenges only, and no
 * more bytes than it has sent.
 */
final class Migration {
    private static final int MOST_DOUBLINGS = 5;

    private @Nullable SocketAddress candidate;
    private long token;
    private long creditBytes;
    private long nextChallengeNanos;
    private int challenges;
    private boolean heardSinceChallenge;

    /** Notes an authentic packet from another address than the current one. */
    void onStrayPacket(SocketAddress from, int sizeBytes, boolean newest, SecureRandom random) {
        if (!from.equals(candidate)) {
            if (!newest) {
                return;
            }
            candidate = from;
            token = random.nextLong();
            creditBytes = 0;
            nextChallengeNanos = 0;
            challenges = 0;
        }
        creditBytes += sizeBytes;
        heardSinceChallenge = true;
    }

    /** Returns the address to send a challenge of this size to now, or null. */
    @Nullable
    SocketAddress pollChallenge(int sizeBytes, long resendTimeoutNanos, long nowNanos) {
        if (!heardSinceChallenge || creditBytes < sizeBytes || nowNanos < nextChallengeNanos) {
            return null;
        }
        heardSinceChallenge = false;
        creditBytes -= sizeBytes;
        // An address that never answers, such as a server's other one, is asked less and less often.
        nextChallengeNanos = nowNanos + ((resendTimeoutNanos / 2) << Math.min(challenges++ / 8, MOST_DOUBLINGS));
        return candidate;
    }

    boolean isProbing() {
        return candidate != null;
    }

    long token() {
        return token;
    }

    /** Returns the address that this response proves, or null. */
    @Nullable
    SocketAddress onResponse(long response) {
        SocketAddress proven = response == token ? candidate : null;
        if (proven != null) {
            candidate = null;
            heardSinceChallenge = false;
        }
        return proven;
    }
}
