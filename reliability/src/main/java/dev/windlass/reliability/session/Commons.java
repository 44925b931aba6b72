package dev.windlass.reliability.session;

import dev.windlass.reliability.channel.Buffers;
import dev.windlass.reliability.channel.Counters;
import dev.windlass.reliability.channel.Outgoing;
import dev.windlass.reliability.recovery.PollGap;
import dev.windlass.reliability.support.MemoryAccount;
import java.security.SecureRandom;
import java.util.function.LongSupplier;

/** What the connections of one endpoint share. */
public final class Commons {
    /** Guards all of an endpoint's state. It is never held during a callback, a wait, a send or a server's key agreement. */
    public final Object lock = new Object();

    public final Settings settings;
    public final String transportName;
    public final EngineClock clock;
    public final SecureRandom random = new SecureRandom();
    public final Counters totals = new Counters();
    public final MemoryAccount memory;
    public final Buffers buffers;
    public final Workspace workspace;
    public final Agenda agenda;
    public final Roster roster;
    public final PollGap pollGap = new PollGap();
    final Outgoing outgoing = new Outgoing();

    /** Whether callbacks run on an executor, which may fall behind the I/O thread. */
    public boolean callbacksLag;

    public Commons(Settings settings, String transportName, LongSupplier nanoTime, Runnable wakeUp) {
        this.settings = settings;
        this.transportName = transportName;
        clock = new EngineClock(nanoTime);
        memory = new MemoryAccount(settings.memoryLimit());
        buffers = new Buffers(settings.memoryLimit());
        workspace = new Workspace(settings.maxDatagramSize());
        agenda = new Agenda(wakeUp);
        roster = new Roster(memory, settings.maxConnections());
    }
}
