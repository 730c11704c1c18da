package perftest.workload;

/** Tracks the longest interval between message arrivals, starting at a round's first arrival. */
public final class ArrivalGaps {
    private boolean hasArrivals;
    private long firstNs;
    private long lastNs;
    private long longestNs;

    public void restart() {
        hasArrivals = false;
        longestNs = 0;
    }

    public void recordArrival(long nowNs) {
        extendGapTo(nowNs);
        firstNs = hasArrivals ? firstNs : nowNs;
        hasArrivals = true;
        lastNs = nowNs;
    }

    /** Extends the current gap to {@code nowNs}. Called at the end of a round, where no arrival may close it. */
    public void extendGapTo(long nowNs) {
        if (hasArrivals) {
            longestNs = Math.max(longestNs, nowNs - lastNs);
        }
    }

    /** Returns the time from the first arrival to the last, or -1 if there was none. */
    public long getDurationNs() {
        return hasArrivals ? lastNs - firstNs : -1;
    }

    /** Returns the longest gap, or 0 if there was no arrival. */
    public long getLongestNs() {
        return longestNs;
    }
}
