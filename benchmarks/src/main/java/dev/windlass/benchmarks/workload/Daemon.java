package dev.windlass.benchmarks.workload;

import java.util.concurrent.ThreadFactory;

/** A thread whose failure ends the trial, by way of the default handler for uncaught exceptions. */
final class Daemon {
    interface Task {
        void run() throws Exception;
    }

    private Daemon() {}

    static Thread start(String name, Task task) {
        return start(Thread::new, name, task);
    }

    static Thread start(ThreadFactory threads, String name, Task task) {
        Thread thread = threads.newThread(() -> {
            try {
                task.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        thread.setName(name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
