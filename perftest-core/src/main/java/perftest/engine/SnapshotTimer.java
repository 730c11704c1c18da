package perftest.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import perftest.measure.Clock;
import perftest.measure.Metrics;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.platform.jvm.DaemonThreads;
import perftest.text.Units;

/**
 * Takes the receiver's snapshots on its own thread, so that they continue while the workers are blocked.
 *
 * <p>It takes both snapshots of a window just after an arrival. Data arrives in bursts, and a window with
 * arbitrary edges would contain one more or one fewer.
 */
final class SnapshotTimer implements SnapshotSource, AutoCloseable {
    private static final long MIN_POLL_NS = 50_000;
    private static final long MAX_WINDOW_POLL_NS = Units.MILLISECOND_NS;
    /** Under {@link TimingMode#COMPLETION} the first arrival only starts the intervals, and a poll could disturb a short trial. */
    private static final int POLLS_PER_INTERVAL = 100;
    /** A longer reading was preempted between the counters and the clock, and is repeated. */
    private static final long MAX_READ_NS = 100_000;

    private static final int MAX_READS = 4;

    private record Reading(long timeNs, List<Throughput> workers) {
        double sumIterations() {
            return workers.stream().mapToDouble(Throughput::iterations).sum();
        }
    }

    private final Supplier<List<Throughput>> counters;
    private final Consumer<Snapshot> sink;
    private volatile @Nullable Thread thread;
    private volatile @Nullable SnapshotSchedule current;
    private volatile long stoppedId;
    private volatile boolean closed;

    /** @param counters each worker's iterations since the test began */
    SnapshotTimer(Supplier<List<Throughput>> counters, Consumer<Snapshot> sink) {
        this.counters = counters;
        this.sink = sink;
    }

    @Override
    public synchronized void start(SnapshotSchedule schedule) {
        current = schedule;
        if (thread == null && !closed) {
            thread = DaemonThreads.start("perftest-snapshots", this::runSchedules);
        }
        LockSupport.unpark(thread);
    }

    @Override
    public void stop() {
        SnapshotSchedule schedule = current;
        stoppedId = schedule == null ? 0 : schedule.id();
        LockSupport.unpark(thread);
    }

    private void runSchedules() {
        for (long previousId = 0; !closed; ) {
            SnapshotSchedule schedule = current;
            if (schedule == null || schedule.id() == previousId) {
                LockSupport.park();
            } else {
                runSchedule(schedule);
                previousId = schedule.id();
            }
        }
    }

    private void runSchedule(SnapshotSchedule schedule) {
        Reading first = read();
        emit(schedule, Snapshot.ACKNOWLEDGEMENT, first, first);
        boolean isWindow = schedule.timing() == TimingMode.WINDOW;
        if (isWindow) {
            first = readAfterArrival(schedule, read(), Units.UNLIMITED);
            emit(schedule, Snapshot.OPENING, first, first);
        } else {
            first = readBeforeArrival(schedule, first);
        }
        long dueNs = schedule.getNextDueNs(0);
        while (sleep(schedule, first.timeNs + dueNs - Clock.SYSTEM.nanoTime()) && dueNs < schedule.durationNs()) {
            Reading reading = read();
            emit(schedule, dueNs, first, reading);
            dueNs = schedule.getNextDueNs(reading.timeNs - first.timeNs);
        }
        if (!closed) {
            Reading last = isWindow ? readAfterArrival(schedule, read(), schedule.maxWaitNs()) : read();
            emit(schedule, Snapshot.FINAL, first, last);
        }
    }

    private Reading readAfterArrival(SnapshotSchedule schedule, Reading from, long maxWaitNs) {
        Reading reading = from;
        for (long pollNs = MIN_POLL_NS;
                reading.sumIterations() <= from.sumIterations()
                        && reading.timeNs - from.timeNs < maxWaitNs
                        && sleep(schedule, pollNs);
                pollNs = Math.min(MAX_WINDOW_POLL_NS, 2 * pollNs)) {
            reading = read();
        }
        return reading;
    }

    /** Returns the last reading that equals {@code empty}. */
    private Reading readBeforeArrival(SnapshotSchedule schedule, Reading empty) {
        Reading latest = empty;
        while (sleep(schedule, Math.max(MIN_POLL_NS, schedule.intervalNs() / POLLS_PER_INTERVAL))) {
            Reading reading = read();
            if (reading.sumIterations() > empty.sumIterations()) {
                break;
            }
            latest = reading;
        }
        return latest;
    }

    /** Returns false as soon as the schedule is stopped or replaced. */
    private boolean sleep(SnapshotSchedule schedule, long nanos) {
        long deadlineNs = Clock.SYSTEM.nanoTime() + nanos;
        while (!closed && schedule.id() == requireNonNull(current).id() && schedule.id() != stoppedId) {
            long remainingNs = deadlineNs - Clock.SYSTEM.nanoTime();
            if (remainingNs <= 0) {
                return true;
            }
            LockSupport.parkNanos(remainingNs);
        }
        return false;
    }

    private Reading read() {
        for (int readCount = 1; ; readCount++) {
            long beforeNs = Clock.SYSTEM.nanoTime();
            List<Throughput> workers = counters.get();
            long afterNs = Clock.SYSTEM.nanoTime();
            if (afterNs - beforeNs <= MAX_READ_NS || readCount == MAX_READS) {
                return new Reading(afterNs, workers);
            }
        }
    }

    private void emit(SnapshotSchedule schedule, long dueNs, Reading first, Reading reading) {
        List<Throughput> workers = reading.workers.stream()
                .map(worker -> new Throughput(worker.iterations(), reading.timeNs - first.timeNs, 0)
                        .withMixedBytes(worker.mixedBytes())
                        .withLostCount(worker.lostCount()))
                .toList();
        sink.accept(new Snapshot(schedule.id(), dueNs, workers, Metrics.NONE));
    }

    /** Returns once the thread no longer reads the workers. */
    @Override
    public synchronized void close() {
        closed = true;
        Thread started = thread;
        if (started != null) {
            LockSupport.unpark(started);
            DaemonThreads.join(started);
        }
    }
}
