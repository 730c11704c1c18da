package perftest.analysis;

import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import perftest.engine.LinkColumns;
import perftest.measure.DeliveryCounts;
import perftest.measure.DeviceStatistics;
import perftest.measure.Interval;
import perftest.measure.Measurement;
import perftest.measure.Metric;
import perftest.measure.MetricUnit;
import perftest.measure.Metrics;
import perftest.measure.RowValues;
import perftest.measure.TrialSpread;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.result.CounterColumns;
import perftest.result.PercentileErrors;
import perftest.result.Result;
import perftest.result.Status;
import perftest.result.Trial;
import perftest.spec.Column;
import perftest.spec.Direction;
import perftest.spec.Failure;
import perftest.spec.Role;
import perftest.spec.Side;
import perftest.spec.SizeMix;
import perftest.spec.SkipException;
import perftest.spec.TrafficPattern;
import perftest.text.Names;
import perftest.text.Text;
import perftest.text.Units;
import perftest.workload.BufferSlots;

/** Computes a result's columns from its measurements. */
public final class ResultBuilder {
    private static final Map<Column, Double> PERCENTILE_RANKS = Map.of(
            Column.MIN_US,
            0.0,
            Column.P50_US,
            50.0,
            Column.P90_US,
            90.0,
            Column.P99_US,
            99.0,
            Column.P99_9_US,
            99.9,
            Column.P99_99_US,
            99.99,
            Column.MAX_US,
            100.0);

    private final List<String> levels;
    private final String name;
    private final TestPlan testPlan;
    private final FlowPlan flow;
    private final Map<Column, Object> columns = new EnumMap<>(Column.class);

    /** @param hosts the columns that identify the test's hosts */
    public ResultBuilder(
            List<String> levels, String name, TestPlan testPlan, FlowPlan flow, Map<Column, String> hosts) {
        this.levels = levels;
        this.name = name;
        this.testPlan = testPlan;
        this.flow = flow;
        columns.putAll(hosts);
        columns.put(Column.NAME, name);
        if (!testPlan.runsOnDevice()) {
            columns.put(Column.DIRECTION, Names.of(testPlan.direction()));
        }
        if (flow.sizes().hasReplySize()) {
            columns.put(Column.REPLY_SIZE, flow.sizes().reply().size());
        }
        columns.put(Column.TEST, Names.of(flow.test()));
        columns.put(Column.TRANSPORT, flow.transportName());
        columns.put(Column.SIZE, Math.round(flow.sizes().getMeanSize(Role.INITIATOR)));
        SizeMix mix = flow.sizes().mix();
        if (mix != null) {
            columns.put(Column.SIZE_MIX, mix.toString());
        }
        if (flow.buffers().rotates()) {
            columns.put(Column.BUFFERS, (long)
                    BufferSlots.ofSender(flow, Role.INITIATOR).count());
        }
        columns.put(
                Column.WINDOW,
                flow.pattern() == TrafficPattern.PING_PONG || flow.schedulesRequests() ? 1L : flow.window());
        columns.put(Column.THREADS, (long) flow.threads());
        if (flow.transport().isSocket()) {
            columns.put(Column.CONNECTIONS, (long) flow.connections().count());
        }
        if (flow.isPaced()) {
            put(Column.TARGET_RATE_MSG_S, flow.schedule().rate());
        }
        if (testPlan.jvmOptions() != null) {
            columns.put(Column.JVM, testPlan.getRequestedOptions().getOrDefault(Column.JVM.key(), ""));
        }
    }

    public Result buildNotRun(Failure failure) {
        columns.put(Column.STATUS, Names.of(failure instanceof SkipException ? Status.SKIPPED : Status.FAILED));
        columns.put(Column.PARTIAL, failure instanceof SkipException ? "no" : "yes");
        columns.put(Column.REASON, Text.toPrintable(Failure.describe(failure)));
        return new Result(levels, columns, testPlan.getResolvedOptions(), Map.of(), List.of(), List.of(), List.of(), "")
                .withVerdict(flow.report().requirements());
    }

    /** @param total the merged measurement of the reported trials */
    public Result buildMeasured(Measurement total, TrialHistory history, Conditions conditions) {
        List<Trial> trials = history.reported();
        columns.put(Column.STATUS, Names.of(Status.OK));
        columns.putAll(conditions.columns());
        columns.put(Column.NAME, name + flow.name());
        columns.computeIfPresent(Column.DIRECTION, (column, ofTest) -> Names.of(Direction.of(flow.initiator())));
        if (conditions.links().client().has(Metric.RETRANSMITS)
                && conditions.links().server().has(Metric.RETRANSMITS)) {
            columns.put(
                    Column.RETRANSMITS,
                    conditions
                            .links()
                            .client()
                            .plus(conditions.links().server())
                            .get(Metric.RETRANSMITS));
        }
        putHistory(history);
        putRowValues(total);
        putDelivery(total);
        putMeanSize(total);
        columns.putAll(LinkColumns.of(flow, total));
        if (flow.searchesRate() && total.delivery().sent() > 0) {
            put(
                    Column.TARGET_RATE_MSG_S,
                    total.delivery().sent() * 1e9 / total.total().elapsedNs());
        }
        Bottleneck.of(flow, total, conditions).ifPresent(bottleneck -> {
            columns.put(Column.LIMITED_BY, bottleneck.cause().getKey());
            columns.put(Column.LIMIT_EVIDENCE, bottleneck.evidence());
        });
        double gapUs = total.metrics()
                .client()
                .plus(total.metrics().server())
                .get(Metric.LONGEST_GAP_NS, MetricUnit.MICROSECONDS);
        put(Column.LONGEST_GAP_US, gapUs > 0 ? gapUs : Double.NaN);
        putCompileTime(Column.CLIENT_JIT_MS, total.metrics().client());
        putCompileTime(Column.SERVER_JIT_MS, total.metrics().server());
        double[] trialValues = Trial.getValues(trials, flow.getTrialMetric());
        putTrials(trialValues);
        columns.putAll(PercentileErrors.computeHalfWidths(trials));
        putConnectionFairness(total.metrics().of(flow.initiator().peer()), trials.size());
        if (flow.report().readsCounters()) {
            putCounters(total);
        }
        List<String> warnings = new ArrayList<>(conditions.warnings());
        Disturbances disturbances = Disturbances.of(flow, total, conditions, history.placement());
        warnings.addAll(disturbances.warnings);
        if (!disturbances.causes.isEmpty()) {
            columns.put(Column.DISTURBED, String.join(",", disturbances.causes));
        }
        warnings.addAll(Warnings.of(flow, total, conditions, trialValues));
        if (!warnings.isEmpty()) {
            columns.put(Column.NOTES, String.join(Result.WARNING_SEPARATOR, warnings));
        }
        total.device().ifPresent(this::putDevice);
        Map<String, String> options = testPlan.getResolvedOptions();
        options.putAll(conditions.options());
        return new Result(
                        levels,
                        columns,
                        options,
                        collectFacts(conditions),
                        trials,
                        buildPeriods(total),
                        total.device().map(DeviceStatistics::firstEvents).orElse(List.of()),
                        total.samples().encode())
                .withVerdict(flow.report().requirements());
    }

    private static Map<String, String> collectFacts(Conditions conditions) {
        Map<String, String> facts = new TreeMap<>(conditions.facts());
        for (Side side : Side.values()) {
            conditions
                    .links()
                    .of(side)
                    .values()
                    .forEach((metric, value) -> facts.put(Names.of(side) + "_" + Names.of(metric), value.toString()));
        }
        return facts;
    }

    private void putHistory(TrialHistory history) {
        columns.put(Column.PARTIAL, history.isPartial() ? "yes" : "no");
        columns.put(Column.ATTEMPTS, history.attemptCount());
        history.placement()
                .ifPresent(cpus -> columns.put(Column.CORE_DISTANCE_NS, (cpus.beforeNs() + cpus.afterNs()) / 2));
    }

    private void putRowValues(Measurement total) {
        RowValues values = total.getRowValues(flow);
        columns.put(Column.ITERATIONS, values.iterations());
        columns.put(Column.LATENCY_KIND, Names.of(flow.latencyKind()));
        put(Column.ELAPSED_S, total.total().elapsedNs() / 1e9);
        put(Column.MEAN_US, values.meanUs());
        put(Column.BANDWIDTH_MIB_S, values.bandwidthMibS());
        put(Column.RATE_MSG_S, values.rate());
        put(Column.BANDWIDTH_MBIT_S, values.bandwidthMibS() * Units.MIB * Byte.SIZE / 1e6);
        put(Column.PERCENTILE_RANK, flow.report().percentile());
        put(Column.PERCENTILE_US, values.percentileUs());
        put(Column.LAST_MEAN_US, values.lastMeanUs());
        put(Column.LAST_BANDWIDTH_MIB_S, values.lastBandwidthMibS());
        put(Column.LAST_RATE_MSG_S, values.lastRate());
        PERCENTILE_RANKS.forEach((column, rank) -> put(column, total.samples().getPercentileUs(rank)));
        // A stream's samples are the sender's and its mean is the receiver's. Some message took at least the mean.
        put(Column.MAX_US, Math.max(values.meanUs(), total.samples().getPercentileUs(100)));
        put(Column.MIN_US, Math.min(values.meanUs(), total.samples().getPercentileUs(0)));
        columns.put(Column.MESSAGES_PER_SAMPLE, (long) total.samples().getMessagesPerSample());
    }

    /** Replaces the expected size of a mix. The throughput has the same messages as were sent, unless some were lost. */
    private void putMeanSize(Measurement total) {
        DeliveryCounts delivery = total.delivery();
        double size = flow.isLossy() && delivery.sent() > 0
                ? (double) delivery.sentMixedBytes() / delivery.sent()
                : total.total().mixedBytes() / total.total().iterations();
        if (flow.sizes().mix() != null && Double.isFinite(size)) {
            columns.put(Column.SIZE, Math.round(size));
        }
    }

    /** Adds the delivery columns, which are known only if the trial completed. */
    private void putDelivery(Measurement total) {
        DeliveryCounts delivery = total.delivery();
        if (delivery.equals(DeliveryCounts.UNKNOWN)) {
            return;
        }
        columns.put(Column.TIMING, Names.of(total.timing()));
        columns.put(
                Column.STARTED_AT, Instant.ofEpochMilli(total.startEpochMs()).toString());
        columns.put(Column.SENT, delivery.sent());
        if (delivery.received() >= 0) {
            columns.put(Column.RECEIVED, delivery.received());
            columns.put(Column.LOST, delivery.sent() - delivery.received());
            put(Column.LOST_PERCENT, 100.0 * (delivery.sent() - delivery.received()) / delivery.sent());
        }
        if (flow.isLossy()) {
            columns.put(Column.REORDERED, delivery.reordered());
            columns.put(Column.DUPLICATED, delivery.duplicated());
        }
    }

    /** Adds the smallest and largest per-connection message count, as a percentage of an equal share. */
    private void putConnectionFairness(Metrics responder, int trials) {
        double equalShare = (double) responder.get(Metric.CONNECTION_MESSAGES)
                / trials
                / flow.connections().count();
        if (equalShare > 0) {
            put(Column.CONNECTION_MIN_PERCENT, 100 * responder.get(Metric.CONNECTION_MIN_MESSAGES) / equalShare);
            put(Column.CONNECTION_MAX_PERCENT, 100 * responder.get(Metric.CONNECTION_MAX_MESSAGES) / equalShare);
        }
    }

    private void putCompileTime(Column column, Metrics metrics) {
        if (metrics.get(Metric.COMPILE_MS) != Metrics.ABSENT) {
            columns.put(column, metrics.get(Metric.COMPILE_MS));
        }
    }

    private void putTrials(double[] values) {
        columns.put(Column.TRIALS, (long) values.length);
        columns.put(Column.TRIAL_METRIC, flow.getTrialMetric().key());
        if (values.length < 2) {
            return;
        }
        TrialSpread spread = TrialSpread.of(values);
        put(Column.TRIAL_MIN, spread.min());
        put(Column.TRIAL_MAX, spread.max());
        put(Column.TRIAL_MEAN, spread.mean());
        put(Column.TRIAL_MEDIAN, spread.median());
        if (values.length >= TrialSpread.MIN_COUNT_FOR_INTERVAL) {
            put(Column.TRIAL_STDDEV, spread.stddev());
            put(Column.TRIAL_MAD, spread.mad());
            put(Column.TRIAL_CI95, spread.getConfidenceHalfWidth());
        }
    }

    private void putCounters(Measurement total) {
        for (Side side : Side.values()) {
            double messages = total.getMetricIterations(flow, side) * flow.messagesPerIteration();
            for (CounterColumns counter : CounterColumns.ALL) {
                long count = total.metrics().of(side).get(counter.metric());
                if (count != Metrics.ABSENT) {
                    put(counter.getColumn(side), count / messages);
                }
            }
        }
    }

    private void putDevice(DeviceStatistics device) {
        columns.put(Column.NAME, name + "/" + device.part());
        put(Column.BANDWIDTH_MEAN_MIB_S, device.bandwidthMibS().mean());
        put(Column.BANDWIDTH_STDDEV_MIB_S, Math.sqrt(device.bandwidthMibS().variance()));
        put(Column.GAP_MEAN_US, device.gapUs().mean());
        put(Column.GAP_STDDEV_US, Math.sqrt(device.gapUs().variance()));
        put(Column.DEVICE_ELAPSED_S, device.elapsedNs() / 1e9);
    }

    private List<Result.Period> buildPeriods(Measurement total) {
        List<Result.Period> periods = new ArrayList<>();
        long elapsedNs = 0;
        for (Interval step : total.rates().getSteps()) {
            elapsedNs += step.throughput().elapsedNs();
            periods.add(LinkColumns.createPeriod(
                    flow, total.getBytesPerMessage(flow), total.samples().getUnitsPerNs(), elapsedNs, step));
        }
        return periods;
    }

    private void put(Column column, double value) {
        if (Double.isFinite(value)) {
            columns.put(column, value);
        }
    }
}
