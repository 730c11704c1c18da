package perftest.measure;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import perftest.text.Units;

/** A clock that moves only when a test advances it. Threads that wait on it poll. */
public final class ManualClock implements Clock {
    private static final long POLL_NS = Units.MILLISECOND_NS;

    private final AtomicLong nowNs = new AtomicLong();
    private volatile long lastRemainingNs = -1;

    @Override
    public long nanoTime() {
        return nowNs.get();
    }

    @Override
    public long toBlockingNs(long remainingNs) {
        lastRemainingNs = remainingNs;
        return Math.min(remainingNs, POLL_NS);
    }

    /** Returns the remaining timeout from when a thread last blocked on this clock. */
    public long getLastRemainingNs() {
        return lastRemainingNs;
    }

    public void advance(long durationNs) {
        nowNs.addAndGet(durationNs);
    }

    /** Advances by {@code stepNs} per polling period until {@code condition} holds or JUnit's timeout interrupts. */
    public void advanceUntil(long stepNs, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (Thread.interrupted()) {
                throw new AssertionError("the condition is still false at " + Units.formatDuration(nanoTime()));
            }
            advance(stepNs);
            LockSupport.parkNanos(2 * POLL_NS);
        }
    }
}
