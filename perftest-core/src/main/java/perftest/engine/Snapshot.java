package perftest.engine;

import java.util.List;
import perftest.measure.Interval;
import perftest.measure.Metrics;
import perftest.measure.Throughput;
import perftest.text.Units;

/**
 * The receiver's counters for all workers at one instant. Elapsed times are on its clock, from the opening snapshot of
 * a {@link SnapshotSchedule}.
 *
 * @param dueNs its offset in the schedule, or one of the constants
 * @param sender the TCP state, summed over the workers
 */
public record Snapshot(long scheduleId, long dueNs, List<Throughput> workers, Metrics sender) {
    /** Confirms that the schedule is in effect. On an empty path it also has the opening counts. */
    static final long ACKNOWLEDGEMENT = -1;

    static final long OPENING = 0;
    static final long FINAL = Units.UNLIMITED;

    /** Validates a snapshot from the peer. */
    public boolean isValid(int threads) {
        return dueNs >= ACKNOWLEDGEMENT
                && dueNs <= FINAL
                && workers.size() == threads
                && workers.stream().allMatch(Throughput::isValid);
    }

    Interval toInterval() {
        return new Interval(workers.stream().reduce(Throughput::plusConcurrent).orElseThrow(), sender);
    }
}
