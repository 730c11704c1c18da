package perftest.engine;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import perftest.spec.Failure;
import perftest.text.Units;

/** Runs the tasks that any thread posts on the one thread that controls a trial. */
final class Mailbox {
    private static final long POLL_NS = 5 * Units.MILLISECOND_NS;

    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

    /** A task that throws ends the wait that runs it. */
    void post(Runnable task) {
        tasks.add(task);
    }

    int getTaskCount() {
        return tasks.size();
    }

    /** Makes the waiting thread check its condition again. */
    void wake() {
        post(() -> {});
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The future's own failure is for its owner to read.
    void runUntil(CompletableFuture<?> future) {
        future.whenComplete((_, _) -> wake());
        runUntil(future::isDone);
    }

    /** For a condition that only a posted task, or a change followed by {@link #wake}, makes true. */
    void runUntil(BooleanSupplier condition) {
        run(condition, Units.UNLIMITED);
    }

    /** For a condition that depends on the time. */
    void pollUntil(BooleanSupplier condition) {
        run(condition, POLL_NS);
    }

    private void run(BooleanSupplier condition, long timeoutNs) {
        try {
            while (!condition.getAsBoolean() || !tasks.isEmpty()) {
                Runnable task = tasks.poll(timeoutNs, TimeUnit.NANOSECONDS);
                if (task != null) {
                    task.run();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted");
        }
    }
}
