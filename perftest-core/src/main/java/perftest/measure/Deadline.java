package perftest.measure;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A timeout of {@code durationNs} that started at {@code startNs} on {@code clock}. */
public record Deadline(Clock clock, long startNs, long durationNs) {
    /** A call that blocks for up to {@code blockingNs} of real time, and returns null if it has no result by then. */
    public interface TimedCall<T, E extends Exception> {
        @Nullable
        T call(long blockingNs) throws E;
    }

    public static Deadline after(Clock clock, long durationNs) {
        return new Deadline(clock, clock.nanoTime(), durationNs);
    }

    public long getRemainingNs() {
        return Math.max(0, durationNs - (clock.nanoTime() - startNs));
    }

    public boolean hasExpired() {
        return getRemainingNs() == 0;
    }

    /**
     * Repeats {@code call} until it has a result, and returns null on expiry. The last attempt starts after the expiry,
     * so a result that arrived while this thread was descheduled is not reported as a timeout.
     */
    public <T, E extends Exception> @Nullable T await(TimedCall<T, E> call) throws E {
        while (true) {
            long remainingNs = getRemainingNs();
            T result = call.call(clock.toBlockingNs(remainingNs));
            if (result != null || remainingNs == 0) {
                return result;
            }
        }
    }

    /** Returns whether {@code latch} was released before the expiry. */
    public boolean await(CountDownLatch latch) throws InterruptedException {
        return await(blockingNs -> latch.await(blockingNs, TimeUnit.NANOSECONDS) ? latch : null) != null;
    }
}
