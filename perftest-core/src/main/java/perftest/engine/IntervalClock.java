package perftest.engine;

import java.util.concurrent.atomic.AtomicLong;
import perftest.text.Units;

/**
 * Maps the initiator's clock to the index of an interval of one round. The intervals are those of the receiver's
 * snapshots, which start at its first arrival and may be on another host's clock. Thread-safe.
 */
final class IntervalClock {
    private static final long NO_ORIGIN = Long.MAX_VALUE;
    /** The two hosts' clocks may drift apart by one part in this many. */
    private static final int DRIFT_DIVISOR = 1000;
    /** Bounds the samples that wait for their snapshots. Later ones share the last of these intervals. */
    private static final int MAX_PENDING_INTERVALS = 60_000;

    /** The time of the first sample, which each snapshot then corrects. */
    private final AtomicLong originNs = new AtomicLong(NO_ORIGIN);

    private volatile long intervalNs = Units.UNLIMITED;
    private volatile long lastIndex;
    private volatile long endedCount;

    /** Until this is called, the round is a single interval. */
    void start(long intervalNs, long durationNs) {
        this.intervalNs = intervalNs;
        lastIndex = Math.max(0, (durationNs - 1) / intervalNs);
    }

    /** Returns the interval of a sample that completed at {@code nowNs}. */
    long getIndex(long nowNs) {
        if (lastIndex == 0) {
            return 0;
        }
        if (originNs.get() == NO_ORIGIN) {
            originNs.compareAndSet(NO_ORIGIN, nowNs);
        }
        long minIndex = endedCount;
        return Math.clamp(
                (nowNs - originNs.get()) / intervalNs, minIndex, Math.min(lastIndex, minIndex + MAX_PENDING_INTERVALS));
    }

    /** Returns the number of intervals that the snapshots so far cover. */
    long getEndedCount() {
        return endedCount;
    }

    /** A snapshot can be delayed but cannot arrive early, so the origin is the lowest estimate, apart from drift. */
    void addSnapshot(long elapsedNs, long receivedAtNs) {
        long estimateNs = receivedAtNs - elapsedNs;
        originNs.updateAndGet(previousNs ->
                previousNs == NO_ORIGIN ? estimateNs : Math.min(estimateNs, previousNs + intervalNs / DRIFT_DIVISOR));
        endedCount = Math.clamp(elapsedNs / intervalNs, endedCount, lastIndex);
    }
}
