package perftest.engine;

import perftest.measure.TimingMode;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * When an end takes snapshots: at each multiple of {@code intervalNs} and of {@code stepNs}, and finally at
 * {@code durationNs}. Each may be {@link Units#UNLIMITED}.
 *
 * @param intervalNs between progress rows
 * @param stepNs between the snapshots that {@link StopPolicy} reads
 * @param maxWaitNs how long the final snapshot of a window may wait for an arrival
 */
public record SnapshotSchedule(
        long id, TimingMode timing, long intervalNs, long stepNs, long durationNs, long maxWaitNs) {
    /** For a schedule from a peer, which must be within the limits of the options. */
    public SnapshotSchedule requireValid() {
        if (Math.min(intervalNs, stepNs) < Units.MILLISECOND_NS
                || Math.min(durationNs, maxWaitNs) < 0
                || Math.max(Math.max(intervalNs, stepNs), Math.max(durationNs, maxWaitNs)) > Units.UNLIMITED) {
            throw new Failure("invalid " + this);
        }
        return this;
    }

    long getNextDueNs(long elapsedNs) {
        return Math.min(
                durationNs, Math.min((elapsedNs / intervalNs + 1) * intervalNs, (elapsedNs / stepNs + 1) * stepNs));
    }
}
