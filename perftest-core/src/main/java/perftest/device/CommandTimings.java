package perftest.device;

import java.util.List;
import org.HdrHistogram.Histogram;
import org.apache.commons.statistics.descriptive.DoubleStatistics;
import org.apache.commons.statistics.descriptive.Statistic;
import perftest.engine.LinkColumns;
import perftest.measure.DeliveryCounts;
import perftest.measure.DeviceEvent;
import perftest.measure.DeviceStatistics;
import perftest.measure.Interval;
import perftest.measure.IntervalLog;
import perftest.measure.Measurement;
import perftest.measure.Metrics;
import perftest.measure.Moments;
import perftest.measure.PeerMetrics;
import perftest.measure.RowValues;
import perftest.measure.Samples;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.plan.FlowPlan;
import perftest.result.IntervalReport;
import perftest.result.Observer;
import perftest.result.Result;
import perftest.spec.Failure;

/** One trial's timings for one of the copy test's three commands. Its elapsed time is the sum of its events' durations. */
final class CommandTimings {
    final String name;
    final String eventKind;
    final long bytes;

    private final FlowPlan flow;
    private final Observer listener;
    private final IntervalLog intervals = new IntervalLog(1);
    private final Histogram samples = new Histogram(Samples.SIGNIFICANT_DIGITS);
    private final DoubleStatistics bandwidths = DoubleStatistics.of(Statistic.MEAN, Statistic.VARIANCE);
    private final DoubleStatistics gaps = DoubleStatistics.of(Statistic.MEAN, Statistic.VARIANCE);
    private Throughput cumulative = Throughput.EMPTY;
    private long maxDurationNs;
    private final long startEpochMs = System.currentTimeMillis();
    private final long startNs = System.nanoTime();
    private long intervalEndNs;

    CommandTimings(FlowPlan flow, Observer listener, String name, String eventKind, long bytes) {
        this.flow = flow;
        this.listener = listener;
        this.name = name;
        this.eventKind = eventKind;
        this.bytes = bytes;
    }

    void add(DeviceEvent event) {
        long durationNs = event.getDurationNs();
        if (durationNs < 0) {
            throw new Failure("invalid device timestamps for " + eventKind + ": durationNs=" + durationNs);
        }
        cumulative = cumulative.plus(new Throughput(1, durationNs, durationNs));
        samples.recordValue(durationNs);
        maxDurationNs = Math.max(maxDurationNs, durationNs);
        if (Double.isFinite(event.getBandwidthMibS())) {
            bandwidths.accept(event.getBandwidthMibS());
        }
        if (event.gapNs() != DeviceEvent.NO_GAP) {
            gaps.accept(event.gapNs() / 1e3);
        }
    }

    RowValues endInterval() {
        reportInterval(intervals.add(takeCounts()));
        return intervals.getRowValues(flow, bytes);
    }

    /** Returns the cumulative counts, with the samples since the previous call. */
    private Interval takeCounts() {
        Interval counts =
                new Interval(cumulative, Metrics.NONE, new Samples.Part(samples, maxDurationNs, 1).toSparse());
        samples.reset();
        maxDurationNs = 0;
        return counts;
    }

    /** The report's times are the host's, since the device's omit the other commands. */
    private void reportInterval(Interval interval) {
        long previousEndNs = intervalEndNs;
        intervalEndNs = System.nanoTime() - startNs;
        Result.Period period = LinkColumns.createPeriod(flow, bytes, 1, intervalEndNs, interval);
        listener.onInterval(new IntervalReport(
                "/" + name,
                startEpochMs,
                previousEndNs,
                intervalEndNs,
                IntervalReport.toValues(period),
                interval.samples(),
                1));
    }

    Measurement toMeasurement(PeerMetrics metrics, long deviceElapsedNs, List<DeviceEvent> firstEvents) {
        if (cumulative.elapsedNs() == 0) {
            throw new Failure("every " + eventKind + " was too short for the device's timer; raise -s");
        }
        reportInterval(intervals.end(takeCounts()));
        return intervals.toMeasurement(
                TimingMode.COMPLETION,
                startEpochMs,
                new DeliveryCounts(intervals.samples.getCount(), intervals.samples.getCount(), 0, 0),
                metrics,
                new DeviceStatistics(
                        name, bytes, toMoments(bandwidths), toMoments(gaps), deviceElapsedNs, firstEvents));
    }

    private static Moments toMoments(DoubleStatistics values) {
        return new Moments(
                values.getCount(),
                values.getAsDouble(Statistic.MEAN),
                values.getCount() < 2 ? Double.NaN : values.getAsDouble(Statistic.VARIANCE));
    }
}
