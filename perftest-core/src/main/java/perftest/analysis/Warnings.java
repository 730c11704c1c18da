package perftest.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import perftest.engine.LinkColumns;
import perftest.measure.Fact;
import perftest.measure.Interval;
import perftest.measure.Measurement;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.measure.TrialSpread;
import perftest.plan.FlowPlan;
import perftest.spec.LatencyKind;
import perftest.spec.Side;
import perftest.text.Bitrates;
import perftest.text.Decimals;
import perftest.text.Names;
import perftest.text.Units;

/** Warnings about a measurement, each in one line with its remedy. */
final class Warnings {
    private static final int EPERM = 1;
    private static final int EACCES = 13;
    private static final double RATE_TOLERANCE = 0.01;

    /** The minimum message count for a meaningful rate. */
    private static final int MIN_ITERATIONS = 10;

    /** Chance exceeds this many standard deviations in 3 of 100,000 cases. */
    private static final int MAX_POISSON_DEVIATIONS = 4;

    private Warnings() {}

    static List<String> of(FlowPlan flow, Measurement measurement, Conditions conditions, double[] trials) {
        List<String> warnings = new ArrayList<>();
        for (Side side : Side.values()) {
            addCounterWarnings(
                    measurement.metrics().of(side), "the " + Names.of(side) + "'s hardware counters ", warnings);
            long errors = measurement.metrics().of(side).get(Metric.SOCKET_ERRORS);
            if (errors > 0) {
                warnings.add("the " + Names.of(side) + "'s socket reported errors (" + errors + "), most recently \""
                        + conditions.getFact(side, Fact.SOCKET_ERROR).orElse("unknown")
                        + "\"; the affected datagrams count as lost");
            }
        }
        double tailFraction =
                Math.min(flow.report().percentile(), 100 - flow.report().percentile()) / 100;
        long minSampleCount = tailFraction == 0 ? 0 : Math.round(Math.ceil(10 / tailFraction - 1e-6));
        // A stream of automatic length measures bandwidth, and more samples would take minutes on a slow link.
        boolean isPercentileRelevant = flow.latencyKind() != LatencyKind.SEND_OVERHEAD
                || !flow.duration().isAutomatic()
                || flow.report().isPercentileExplicit();
        if (isPercentileRelevant && measurement.samples().getCount() < minSampleCount) {
            warnings.add(measurement.samples().getCount() + " samples are too few for percentile "
                    + Decimals.formatPlain(flow.report().percentile()) + "; raise -n or --duration to get "
                    + minSampleCount);
        }
        double reachedRate = getReachedRate(flow, measurement);
        if (flow.schedulesRequests() && reachedRate < flow.schedule().rate() * (1 - RATE_TOLERANCE)) {
            warnings.add("the rate of " + Decimals.formatPlain(flow.schedule().rate())
                    + " requests per second was not reached, only "
                    + Decimals.formatSignificant(measurement.total().getRatePerSecond(), 4)
                    + ", so the latencies include queueing delay; lower --rate");
        } else if (flow.isPacedStream()
                && !flow.searchesRate()
                && reachedRate < flow.schedule().rate() * (1 - RATE_TOLERANCE / 2)) {
            warnings.add(
                    "the rate of " + Decimals.formatSignificant(flow.schedule().rate(), 4) + " messages per second ("
                            + Bitrates.format(flow.toBitrate(flow.schedule().rate())) + ") was not reached, only "
                            + Decimals.formatSignificant(
                                    100
                                            * measurement.total().getRatePerSecond()
                                            / flow.schedule().rate(),
                                    3)
                            + "% of it");
        }
        double drops = LinkColumns.getReceiverDrops(flow, measurement);
        if (flow.isPaced() && drops > 0) {
            warnings.add("the receiving socket dropped " + Math.round(drops)
                    + " of the lost datagrams, which the path had delivered; "
                    + new BufferAdvice(flow, conditions).getUdpReceiveRemedy()
                    + ", or pin the receiver to an idle CPU");
        }
        findStall(flow, measurement).ifPresent(warnings::add);
        findBimodality(trials).ifPresent(warnings::add);
        return warnings;
    }

    /** Returns the highest rate that is consistent with {@code measurement}. */
    private static double getReachedRate(FlowPlan flow, Measurement measurement) {
        Throughput total = measurement.total();
        if (measurement.timing() == TimingMode.WINDOW) {
            // A boundary of the measurement window may lie anywhere between two messages.
            return total.getRatePerSecond() * (1 + 1 / Math.max(MIN_ITERATIONS, total.iterations()));
        } else if (flow.isLoad() && flow.schedule().arrivals().isPoisson()) {
            // A load has no planned end, so its count is random.
            double burstCount = total.iterations() / flow.schedule().arrivals().messagesPerBurst();
            return total.getRatePerSecond() * (1 + MAX_POISSON_DEVIATIONS / Math.sqrt(burstCount));
        }
        // Under load, the last request is delayed by queueing at any rate.
        double queuedNs = flow.schedulesRequests() && flow.hasLoad()
                ? 1e3 * measurement.samples().getPercentileUs(90)
                : 0;
        return Math.max((double) measurement.delivery().sent(), total.iterations())
                * 1e9
                / Math.max(1, total.elapsedNs() - queuedNs);
    }

    /** Warns about the longest sequence of empty intervals, if the mean rate predicts {@link #MIN_ITERATIONS} bursts in it. */
    private static Optional<String> findStall(FlowPlan flow, Measurement measurement) {
        long longestNs = 0;
        long stalledNs = 0;
        for (Interval step : measurement.rates().getSteps()) {
            stalledNs = step.throughput().iterations() > 0
                    ? 0
                    : stalledNs + step.throughput().elapsedNs();
            longestNs = Math.max(longestNs, stalledNs);
        }
        long minCount = (long) MIN_ITERATIONS * flow.schedule().arrivals().messagesPerBurst();
        return !flow.isLossy() && measurement.total().getRatePerSecond() * longestNs / 1e9 >= minCount
                ? Optional.of("no data was received for at least " + Units.formatMicros(longestNs / 1e3)
                        + ", and the result includes that stall; check for a network outage or a paused host")
                : Optional.empty();
    }

    private static void addCounterWarnings(Metrics metrics, String subject, List<String> warnings) {
        long errno = metrics.get(Metric.COUNTER_ERRNO);
        long uncounted = metrics.get(Metric.UNCOUNTED_PERCENT);
        if (errno == EACCES || errno == EPERM) {
            warnings.add(
                    subject
                            + "are not permitted; set kernel.perf_event_paranoid to 1, and in a container allow perf_event_open");
        } else if (errno > 0) {
            warnings.add(subject + "are unavailable: the processor or the hypervisor does not support them (errno "
                    + errno + ")");
        }
        if (metrics.get(Metric.USER_MODE_ONLY) > 0) {
            warnings.add(subject + "exclude kernel mode; set kernel.perf_event_paranoid to 1");
        }
        if (uncounted > 0) {
            warnings.add(subject + "ran for " + (100 - uncounted) + "% of the measurement window"
                    + (uncounted < 100 ? ", and are extrapolated" : "")
                    + "; on a hybrid processor pin to performance cores, and stop other users of the counters");
        }
    }

    /** Warns about a gap that is large relative to both the values and the dispersion on each side of it. */
    static Optional<String> findBimodality(double[] trials) {
        double[] sorted = trials.clone();
        Arrays.sort(sorted);
        int minGroupSize = Math.max(2, sorted.length / 10);
        int splitIndex = -1;
        for (int i = minGroupSize; i <= sorted.length - minGroupSize; i++) {
            if (splitIndex < 0 || sorted[i] - sorted[i - 1] > sorted[splitIndex] - sorted[splitIndex - 1]) {
                splitIndex = i;
            }
        }
        if (splitIndex < 0 || sorted.length < 5) {
            return Optional.empty();
        }
        TrialSpread low = TrialSpread.of(Arrays.copyOfRange(sorted, 0, splitIndex));
        TrialSpread high = TrialSpread.of(Arrays.copyOfRange(sorted, splitIndex, sorted.length));
        double medianDistance = high.median() - low.median();
        if (medianDistance < 0.1 * low.median()
                || high.min() - low.max() < Math.max(medianDistance / 3, 3 * (low.mad() + high.mad()))) {
            return Optional.empty();
        }
        return Optional.of(
                "the trials are bimodal, " + low.count() + " near " + Decimals.formatSignificant(low.median(), 3)
                        + " and " + high.count() + " near " + Decimals.formatSignificant(high.median(), 3)
                        + "; pin both ends with -c and --server-cpus on an idle machine");
    }
}
