package perftest.workload;

/**
 * Schedules the sends of a paced stream. A lagging stream catches up at a bounded rate, since a burst would overflow a
 * small queue that is sufficient for the steady rate.
 */
public final class Pacer {
    /** From this lag on, the rate is doubled. */
    private static final double FULL_LAG_NS = 10e6;

    private static final double MIN_SPEED_UP = 0.05;

    /** A longer lag would keep the stream far above its rate for whole intervals, so it is recovered slowly. */
    private static final double OUTAGE_LAG_NS = 50e6;

    private static final double OUTAGE_SPEED_UP = 0.2;
    /** Near a link's capacity any catch-up would overflow its queue, so a rate search recovers almost no lag. */
    private static final double SEARCH_SPEED_UP = 0.002;

    /** Short gaps cluster in a Poisson process. The lag that a cluster causes in the sender is recovered at once. */
    private static final int POISSON_CREDIT_GAPS = 8;

    private final boolean searchesRate;
    private DueTimes dueTimes = DueTimes.UNPACED;
    private double creditNs;
    private long sentCount;

    // These times are relative to the schedule's origin.
    private double nextDueNs;
    private double lastDueNs;

    /** The send time of the last message at the bounded rate. */
    private double lastNs;

    private int lastGroupSize;

    public Pacer(boolean searchesRate) {
        this.searchesRate = searchesRate;
    }

    public void start(DueTimes schedule) {
        dueTimes = schedule;
        creditNs = schedule.getArrivals().isPoisson() ? POISSON_CREDIT_GAPS * schedule.getMeanGapNs() : 0;
        sentCount = 0;
        nextDueNs = schedule.getOffsetNs(0);
        lastDueNs = 0;
        lastNs = 0;
        lastGroupSize = 1;
    }

    /** Returns the nanoseconds until the next message may be sent; 0 or less if it may be sent now. */
    public double getDelayNs(long clockNs) {
        double nowNs = (double) (clockNs - dueTimes.getOriginNs());
        return Math.max(nextDueNs, lastNs + (nextDueNs - lastDueNs) / getSpeed(nowNs)) - nowNs;
    }

    /** Returns how many messages to send now, from 1 to {@code maxCount}, and advances the schedule. */
    public int acquire(long clockNs, int maxCount) {
        double nowNs = (double) (clockNs - dueTimes.getOriginNs());
        double speed = getSpeed(nowNs);
        // The group at most doubles, so one stall causes no burst; only persistently slow calls keep it growing.
        int maxGroupSize = Math.min(
                maxCount, Math.max(2 * lastGroupSize, dueTimes.getArrivals().messagesPerBurst()));
        double allowedNs = Math.min(nowNs, lastDueNs + (nowNs - lastNs) * speed);
        lastGroupSize = Math.max(1, dueTimes.countDueAtOffset(sentCount, allowedNs, maxGroupSize));
        sentCount += lastGroupSize;
        double dueNs = dueTimes.getOffsetNs(sentCount - 1);
        if (dueNs > lastDueNs) {
            lastNs += (dueNs - lastDueNs) / speed;
            lastDueNs = dueNs;
            if (nowNs - lastNs >= creditNs + dueTimes.getMeanGapNs() / speed) {
                lastNs = nowNs - creditNs;
            }
        }
        nextDueNs = dueTimes.getOffsetNs(sentCount);
        return lastGroupSize;
    }

    /** Returns how much faster than real time the schedule may advance. */
    private double getSpeed(double nowNs) {
        double lagNs = nowNs - nextDueNs;
        double speedUp = lagNs > OUTAGE_LAG_NS ? OUTAGE_SPEED_UP : Math.clamp(lagNs / FULL_LAG_NS, MIN_SPEED_UP, 1);
        return 1 + (searchesRate ? SEARCH_SPEED_UP : speedUp);
    }
}
