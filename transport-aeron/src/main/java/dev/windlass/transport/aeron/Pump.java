package dev.windlass.transport.aeron;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that keeps drivers, clients and links alive while the program's threads are busy elsewhere. Aeron has
 * no blocking wait, so it polls, ever more slowly when nothing happens. It ends with its last task.
 */
final class Pump {
    private static final long SHORTEST_PARK_NANOS = 30_000;
    private static final long LONGEST_PARK_NANOS = 1_000_000;

    private static final List<Task> TASKS = new CopyOnWriteArrayList<>();
    private static volatile @Nullable Thread thread;
    private static volatile boolean nudged;

    interface Task {
        /** Does what is due without waiting, and returns whether there was anything. */
        boolean step();
    }

    private Pump() {}

    static synchronized void add(Task task) {
        TASKS.add(task);
        if (thread == null) {
            Thread started = new Thread(Pump::run, "windlass-aeron");
            started.setDaemon(true);
            thread = started;
            started.start();
        }
    }

    static void remove(Task task) {
        TASKS.remove(task);
    }

    /** Says that traffic flows: it cuts the pause short and keeps the next ones brief. */
    static void nudge() {
        if (!nudged) {
            nudged = true;
            LockSupport.unpark(thread);
        }
    }

    private static void run() {
        long parkNanos = SHORTEST_PARK_NANOS;
        while (!TASKS.isEmpty() || !retire()) {
            if (nudged) {
                nudged = false;
                parkNanos = SHORTEST_PARK_NANOS;
            }
            // Work alone does not shorten the pause, or heartbeats would keep an idle server busy.
            if (!stepAll()) {
                LockSupport.parkNanos(parkNanos);
                // An interrupt that stayed set would end every pause at once.
                Thread.interrupted();
                parkNanos = Math.min(2 * parkNanos, LONGEST_PARK_NANOS);
            }
        }
    }

    private static boolean stepAll() {
        boolean worked = false;
        for (Task task : TASKS) {
            try {
                worked |= task.step();
            } catch (RuntimeException | VirtualMachineError e) {
                // A full /dev/shm shows as an InternalError, a full heap as its sibling. Others still need this thread.
                Log.warn("Aeron failed in the background: " + e);
            }
        }
        return worked;
    }

    private static synchronized boolean retire() {
        if (!TASKS.isEmpty()) {
            return false;
        }
        thread = null;
        return true;
    }
}
