package perftest.engine;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import perftest.text.Units;

/**
 * Orders a trial's samples and snapshots, which arrive independently, so that each snapshot follows exactly the samples
 * of its interval, from every worker. A late snapshot covers all the intervals since the previous one.
 */
final class IntervalSequencer {
    private record PendingSamples(long intervalIndex, SampleReport report) {}

    private record PendingSnapshot(long endedCount, Snapshot snapshot) {}

    private final Consumer<SampleReport> sampleSink;
    private final Consumer<Snapshot> snapshotSink;
    private final Queue<PendingSamples> samples =
            new PriorityQueue<>(Comparator.comparingLong(PendingSamples::intervalIndex));
    private final Queue<PendingSnapshot> snapshots = new ArrayDeque<>();
    /** By worker: the number of intervals whose samples have all arrived. */
    private final long[] publishedCounts;

    IntervalSequencer(int workerCount, Consumer<SampleReport> sampleSink, Consumer<Snapshot> snapshotSink) {
        this.sampleSink = sampleSink;
        this.snapshotSink = snapshotSink;
        publishedCounts = new long[workerCount];
    }

    void addSamples(SamplePublisher.Batch batch) {
        samples.add(new PendingSamples(batch.intervalIndex(), batch.takeReport()));
        publishedCounts[batch.workerIndex()] = batch.nextIntervalIndex();
        emitCompleteIntervals();
    }

    /** @param endedCount the number of intervals from the start to {@code snapshot} */
    void addSnapshot(Snapshot snapshot, long endedCount) {
        snapshots.add(new PendingSnapshot(endedCount, snapshot));
        emitCompleteIntervals();
    }

    /** Emits the samples that follow the last snapshot. */
    void finish() {
        emitSamplesBefore(Units.UNLIMITED);
    }

    private void emitCompleteIntervals() {
        long completeCount = Arrays.stream(publishedCounts).min().orElseThrow();
        while (!snapshots.isEmpty() && snapshots.element().endedCount <= completeCount) {
            PendingSnapshot next = snapshots.remove();
            emitSamplesBefore(next.endedCount);
            snapshotSink.accept(next.snapshot);
        }
    }

    private void emitSamplesBefore(long intervalIndex) {
        while (!samples.isEmpty() && samples.element().intervalIndex < intervalIndex) {
            sampleSink.accept(samples.remove().report);
        }
    }
}
