package perftest.platform.jvm;

import perftest.platform.linux.ThreadLimit;
import perftest.spec.Failure;

/** Threads that never keep the JVM alive. */
public final class DaemonThreads {
    private DaemonThreads() {}

    public static Thread asDaemon(Thread thread) {
        thread.setDaemon(true);
        return thread;
    }

    /** @throws Failure naming the limit, if the thread cannot be created */
    public static Thread start(String name, Runnable task) {
        try {
            Thread thread = asDaemon(new Thread(task, name));
            thread.start();
            return thread;
        } catch (OutOfMemoryError e) {
            throw ThreadLimit.read().createFailure();
        }
    }

    /** Waits for a thread that is about to end, so that it no longer counts against a limit. */
    public static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
