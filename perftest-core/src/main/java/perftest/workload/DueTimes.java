package perftest.workload;

import org.jspecify.annotations.Nullable;
import perftest.plan.Arrivals;

/**
 * When each message of one thread's paced round is due. A gap precedes each burst, so that N messages take N periods.
 * Not thread-safe; lookups are fastest in the order of their indexes.
 */
public final class DueTimes {
    public static final DueTimes UNPACED = new DueTimes(Arrivals.EVEN, 0, 0, 0, 0);

    private final Arrivals arrivals;
    private final int messagesPerBurst;
    private final long startNs;
    private final long originNs;
    private final double periodNs;
    private final long plannedCount;
    private final long seed;
    private final double meanGapNs;
    private final @Nullable PoissonProcess poisson;

    /**
     * @param periodNs the mean time per message; 0 disables pacing
     * @param plannedCount this many messages take exactly as many periods
     */
    public DueTimes(Arrivals arrivals, long startNs, double periodNs, long plannedCount, long seed) {
        this(arrivals, startNs, startNs, periodNs, plannedCount, seed);
    }

    private DueTimes(Arrivals arrivals, long startNs, long originNs, double periodNs, long plannedCount, long seed) {
        this.arrivals = arrivals;
        this.startNs = startNs;
        this.originNs = originNs;
        this.periodNs = periodNs;
        this.plannedCount = plannedCount;
        this.seed = seed;
        messagesPerBurst = arrivals.messagesPerBurst();
        long burstCount = Math.ceilDiv(plannedCount, messagesPerBurst);
        poisson = arrivals.isPoisson() ? new PoissonProcess(burstCount, seed) : null;
        meanGapNs = poisson != null
                ? periodNs * ((double) plannedCount / (double) burstCount)
                : periodNs * messagesPerBurst;
    }

    /** Returns the same times, for a second sequence of lookups. */
    public DueTimes copy() {
        return new DueTimes(arrivals, startNs, originNs, periodNs, plannedCount, seed);
    }

    /** Returns a copy whose first burst is due at most {@code maxDelayNs} after the start. The rest of its gap moves to the end. */
    public DueTimes withMaxFirstDelay(double maxDelayNs) {
        long advanceNs = (long) Math.max(0, getOffsetNs(0) - maxDelayNs);
        return new DueTimes(arrivals, startNs, startNs - advanceNs, periodNs, plannedCount, seed);
    }

    public boolean isPaced() {
        return periodNs > 0;
    }

    Arrivals getArrivals() {
        return arrivals;
    }

    long getOriginNs() {
        return originNs;
    }

    /** Returns the mean time between bursts. */
    double getMeanGapNs() {
        return meanGapNs;
    }

    /** Returns the clock time at which the round's message {@code index} is due. */
    public long getDueNs(long index) {
        return originNs + (long) getOffsetNs(index);
    }

    /** Returns when the gaps of the first {@code sentCount} messages have all elapsed. */
    public long getEndNs(long sentCount) {
        return sentCount == 0 ? startNs : startNs + (long) getOffsetNs(sentCount - 1);
    }

    /** Returns the due time relative to the origin. */
    double getOffsetNs(long index) {
        long burstNumber = 1 + (messagesPerBurst == 1 ? index : index / messagesPerBurst);
        if (poisson != null) {
            return poisson.getTime(burstNumber) * meanGapNs;
        }
        // The last planned burst may be incomplete.
        long endIndex = burstNumber * messagesPerBurst;
        return (double) (index < plannedCount ? Math.min(endIndex, plannedCount) : endIndex) * periodNs;
    }

    /** Returns how many messages from {@code firstIndex} on are due at {@code clockNs}, up to {@code maxCount}. */
    public int countDue(long firstIndex, long clockNs, int maxCount) {
        return countDueAtOffset(firstIndex, (double) (clockNs - originNs), maxCount);
    }

    int countDueAtOffset(long firstIndex, double offsetNs, int maxCount) {
        if (poisson == null && messagesPerBurst == 1) {
            return Math.clamp((long) (offsetNs / periodNs) - firstIndex, 0, maxCount);
        }
        int count = 0;
        while (count < maxCount && getOffsetNs(firstIndex + count) <= offsetNs) {
            count++;
        }
        return count;
    }
}
