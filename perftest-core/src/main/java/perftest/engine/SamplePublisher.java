package perftest.engine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import perftest.measure.Samples;
import perftest.text.Units;
import perftest.transport.WaitContext;
import perftest.workload.Meter;

/**
 * Publishes one worker's samples as each interval ends, with no work per message. It checks for the end of an interval
 * between bursts, before a long sample, and while the worker waits. Only the worker's thread calls it.
 */
final class SamplePublisher {
    private final int workerIndex;
    private final Meter meter;
    private final HistogramPool histograms;
    /** Null between rounds, and in a ramp-up. */
    private @Nullable RoundControl control;

    private long intervalIndex;

    /**
     * A worker's samples of one interval, in a histogram of {@code pool}.
     *
     * @param nextIntervalIndex the worker has no more samples for the intervals before it
     */
    record Batch(
            int workerIndex, long intervalIndex, long nextIntervalIndex, Samples.Part samples, HistogramPool pool) {
        /** Copies the samples and recycles the histogram. Call it once, and not on a worker's thread. */
        SampleReport takeReport() {
            SampleReport report = new SampleReport(workerIndex, samples.toSparse());
            pool.recycle(samples.histogram());
            return report;
        }
    }

    SamplePublisher(int workerIndex, Meter meter, WaitContext waitContext) {
        this.workerIndex = workerIndex;
        this.meter = meter;
        histograms = new HistogramPool(meter);
        meter.setLongSampleListener(this::advanceToTime);
        waitContext.setWaitListener(this::advanceToSnapshot);
    }

    void openRound(RoundControl roundControl) {
        control = roundControl;
        intervalIndex = 0;
        meter.startLogRound();
    }

    void endBurst() {
        if (meter.hasSamples()) {
            advanceToTime(meter.nowNs);
        } else {
            advanceToSnapshot();
        }
    }

    void closeRound() {
        publishSamples(Units.UNLIMITED);
        control = null;
    }

    private void advanceToTime(long nowNs) {
        if (control != null) {
            advanceToInterval(control.intervals.getIndex(nowNs));
        }
    }

    /** Does not read the clock, since a waiting worker calls it for most messages. */
    private void advanceToSnapshot() {
        if (control != null) {
            advanceToInterval(control.intervals.getEndedCount());
        }
    }

    private void advanceToInterval(long nextIndex) {
        if (nextIndex > intervalIndex && histograms.hasCapacity()) {
            publishSamples(nextIndex);
        }
    }

    private void publishSamples(long nextIndex) {
        requireNonNull(control)
                .publishSamples(new Batch(workerIndex, intervalIndex, nextIndex, histograms.takeSamples(), histograms));
        intervalIndex = nextIndex;
    }
}
