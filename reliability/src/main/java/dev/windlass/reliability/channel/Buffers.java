package dev.windlass.reliability.channel;

import dev.windlass.reliability.support.BufferPool;
import java.util.ArrayDeque;

/** An endpoint's spare message objects, shared by its connections so that steady traffic makes no garbage. */
public final class Buffers {
    private static final long MOST_POOL_BYTES = 16 << 20;
    private static final int MOST_REASSEMBLIES = 16;

    final BufferPool<OutMessage> outgoing;
    final BufferPool<InMessage> incoming;
    private final ArrayDeque<Reassembly> reassemblies = new ArrayDeque<>();

    public Buffers(long memoryLimitBytes) {
        long poolBytes = Math.min(MOST_POOL_BYTES, memoryLimitBytes / 8);
        outgoing = new BufferPool<>(OutMessage::new, poolBytes);
        incoming = new BufferPool<>(InMessage::new, poolBytes);
    }

    /** Lets go of what nobody needed since the last call. */
    public void trim() {
        outgoing.trim();
        incoming.trim();
    }

    Reassembly takeReassembly() {
        Reassembly spare = reassemblies.poll();
        return spare == null ? new Reassembly(incoming) : spare;
    }

    void give(Reassembly reassembly) {
        if (reassemblies.size() < MOST_REASSEMBLIES) {
            reassemblies.push(reassembly);
        }
    }
}
