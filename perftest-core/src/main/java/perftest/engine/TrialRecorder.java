package perftest.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import perftest.measure.DeliveryCounts;
import perftest.measure.Interval;
import perftest.measure.IntervalLog;
import perftest.measure.IntervalSamples;
import perftest.measure.Measurement;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.measure.SparseHistogram;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.plan.FlowPlan;
import perftest.result.IntervalReport;
import perftest.result.Progress;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.transport.Route;
import perftest.workload.FlowRoutes;

/** Turns one flow's snapshots and samples into progress rows, interval reports, and the trial's measurement. */
public final class TrialRecorder {
    private final FlowPlan flow;
    private final int unitsPerNs;
    private final List<IntervalLog> workers;
    private final IntervalLog total;
    /** The samples of all workers in the current interval. */
    private IntervalSamples samples = IntervalSamples.NONE;

    private long startEpochMs;

    /** @param progress a row for each worker; the last one also has their sum */
    public record IntervalEnd(List<Progress> progress, IntervalReport report) {}

    public TrialRecorder(FlowPlan flow, Route route, int threads) {
        this.flow = flow;
        unitsPerNs = FlowRoutes.getUnitsPerNs(flow, route);
        workers = Stream.generate(() -> new IntervalLog(unitsPerNs))
                .limit(threads)
                .toList();
        total = new IntervalLog(unitsPerNs);
    }

    public synchronized void addSamples(SampleReport report) {
        workers.get(report.workerIndex()).samples.add(report.samples());
        samples = samples.plus(report.samples());
    }

    public synchronized IntervalEnd addInterval(long trialStartEpochMs, Snapshot snapshot) {
        startEpochMs = trialStartEpochMs;
        long startNs = total.getElapsedNs();
        Interval interval = total.add(snapshot.toInterval().withSamples(samples));
        samples = IntervalSamples.NONE;
        Result.Period sum = createPeriod(interval);
        List<Progress> rows = new ArrayList<>();
        for (IntervalLog log : workers) {
            log.add(new Interval(snapshot.workers().get(rows.size()), Metrics.NONE));
            rows.add(new Progress(
                    flow.name(),
                    OptionalInt.of(rows.size()),
                    log.getRowValues(flow, flow.sizes().countedBytes()),
                    rows.size() == workers.size() - 1 ? Optional.of(sum) : Optional.empty()));
        }
        return new IntervalEnd(rows, createReport(startNs, sum, interval));
    }

    /** Returns the whole remainder of the trial, even if the measurement merges it into the previous interval. */
    public synchronized IntervalReport addLastInterval(FlowInitiator.TrialEnd end) {
        startEpochMs = end.startEpochMs();
        long startNs = total.getElapsedNs();
        DeliveryCounts delivery = end.delivery();
        Throughput counts =
                end.total().throughput().withLostCount(flow.isLossy() ? delivery.sent() - delivery.received() : 0);
        Interval last = total.end(new Interval(counts, end.total().sender(), raiseMaxToMean(counts)));
        return createReport(startNs, createPeriod(last), last);
    }

    /** Call after {@link #addLastInterval}. */
    public synchronized Measurement toMeasurement(FlowInitiator.TrialEnd end) {
        return total.toMeasurement(end.timing(), startEpochMs, end.delivery(), end.metrics(), null);
    }

    /**
     * Returns the last interval's samples. A stream's samples are the sender's and its mean is the receiver's, so the mean
     * can exceed them all. The result's maximum is then the mean, and some interval must have it too.
     */
    private IntervalSamples raiseMaxToMean(Throughput counts) {
        double meanUnits = counts.getMeanNs() * unitsPerNs / flow.messagesPerIteration();
        return meanUnits > total.samples.asPart().maxValue()
                ? samples.plus(new IntervalSamples(SparseHistogram.EMPTY, Math.round(meanUnits), 0))
                : samples;
    }

    /** The intervals of a trial that was aborted; empty if they have no iteration or no sample. */
    public synchronized Optional<Measurement> finishAborted() {
        return Optional.of(total.toMeasurement(
                        TimingMode.WINDOW, startEpochMs, DeliveryCounts.UNKNOWN, PeerMetrics.NONE, null))
                .filter(partial ->
                        partial.total().iterations() > 0 && partial.samples().getCount() > 0);
    }

    private Result.Period createPeriod(Interval interval) {
        return LinkColumns.createPeriod(flow, flow.sizes().countedBytes(), unitsPerNs, total.getElapsedNs(), interval);
    }

    /** A trial that is timed to completion can end just before its last snapshot. Its remainder then has no rate. */
    private IntervalReport createReport(long startNs, Result.Period period, Interval interval) {
        long endNs = Math.max(startNs, total.getElapsedNs());
        Map<Column, Double> values = IntervalReport.toValues(period);
        if (endNs == startNs) {
            values.keySet().removeAll(List.of(Column.RATE_MSG_S, Column.BANDWIDTH_MBIT_S));
        }
        return new IntervalReport(flow.name(), startEpochMs, startNs, endNs, values, interval.samples(), unitsPerNs);
    }
}
