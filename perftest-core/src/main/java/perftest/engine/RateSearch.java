package perftest.engine;

import java.util.Optional;
import perftest.measure.DeliveryCounts;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.plan.FlowPlan;
import perftest.plan.Schedule;
import perftest.plan.TestDuration;
import perftest.spec.Failure;
import perftest.text.Bitrates;
import perftest.text.Decimals;
import perftest.text.Units;

/**
 * Selects the rates that {@code --bitrate max} tries. Short runs quadruple the rate until the path saturates. Full runs
 * then start from the delivered rate, move away from it in growing steps, and bisect the bracket that they find.
 */
final class RateSearch {
    static final double PRECISION = 1.02;

    private static final long SHORT_RUN_NS = 100 * Units.MILLISECOND_NS;
    private static final double INITIAL_BITRATE = 250e3;
    private static final int RAMP_FACTOR = 4;
    private static final int MIN_SENT_FOR_LOSS = 40;
    private static final double SATURATED_FRACTION = 0.8;
    private static final int SATURATED_RUNS = 3;

    /** A run that was sending for less than this fraction of its time has filled a queue. */
    private static final double MIN_SENDING_FRACTION = 0.99;

    /** A sender that reached less than this fraction of the rate has not tested it. */
    private static final double MIN_SENT_FRACTION = 0.95;

    /** A sender that waits for this fraction of its time is not CPU-bound. */
    private static final double IDLE_FRACTION = 0.25;

    private static final double NEAR_MISS_FRACTION = 0.993;

    /** A run that delivered less than this fraction of an earlier one may have been disturbed. */
    private static final double DISTURBED_FRACTION = 0.97;

    private static final double INITIAL_STEP = 0.018;
    private static final int STEP_GROWTH = 3;

    /** Loss that persists at this factor below the path's capacity is not caused by the rate. */
    private static final int MAX_DESCENT = 4;

    private final FlowPlan flow;
    private final double maxLossPercent;
    private final double maxLoss;
    private final double maxRate;
    private double rate;
    private boolean isRamping = true;
    private boolean isRetrying;
    private double estimatedCapacity;
    private double maxDeliveredRate;
    private double passedRate;
    private double failedRate = Double.POSITIVE_INFINITY;
    private double step = INITIAL_STEP;
    private int saturatedRunCount;
    private int fullRunCount;
    private long passedSentCount;
    private String lastRunSummary = "";

    /** The host bottleneck that failed the lowest failed rate; empty if there was none. */
    private String hostLimit = "";

    /** @param maxBitrate the highest bitrate to try */
    RateSearch(FlowPlan flow, double maxBitrate) {
        this.flow = flow;
        maxLossPercent = ((Schedule.MaxRate) flow.schedule()).maxLossPercent();
        maxLoss = maxLossPercent / 100;
        maxRate = maxBitrate / flow.toBitrate(1);
        // Each thread sends two messages at least.
        rate = Math.min(maxRate, Math.max(INITIAL_BITRATE / flow.toBitrate(1), 2e9 * flow.threads() / SHORT_RUN_NS));
    }

    /** Returns the rate of the next run, in messages per second. */
    double getRate() {
        return rate;
    }

    long getDurationNs() {
        return isRamping ? SHORT_RUN_NS : flow.duration().durationNs();
    }

    boolean isOver() {
        return isPrecise()
                || passedRate >= maxRate
                || fullRunCount == TestDuration.MAX_SEARCH_RUNS
                || (!isRamping && passedRate == 0 && rate * MAX_DESCENT <= estimatedCapacity)
                || rate == 0;
    }

    private boolean isPrecise() {
        return failedRate <= passedRate * PRECISION;
    }

    /** Records a run's outcome, and returns whether it is the best result so far. */
    boolean addRun(DeliveryCounts delivery, long elapsedNs, Metrics sender, Metrics receiver) {
        double loss = delivery.getLossRatio();
        double deliveredRate = delivery.received() * 1e9 / elapsedNs;
        double candidateRate = Math.min(maxRate, deliveredRate / (1 - maxLoss) * MIN_SENDING_FRACTION);
        double deliveredBytes = (double) delivery.received() * flow.countedBytes() + delivery.receivedMixedBytes();
        lastRunSummary = Bitrates.format(flow.toBitrate(rate)) + " lost " + Decimals.formatSignificant(100 * loss, 3)
                + "% and delivered " + Bitrates.format(deliveredBytes * Byte.SIZE * 1e9 / elapsedNs);
        maxDeliveredRate = Math.max(maxDeliveredRate, deliveredRate);
        if (isRamping) {
            estimatedCapacity = Math.max(estimatedCapacity, candidateRate);
            boolean saturated = deliveredRate < SATURATED_FRACTION * (1 - maxLoss) * rate
                    && (loss == 0 || delivery.sent() >= MIN_SENT_FOR_LOSS);
            // Repeat the run: one pause is a large part of it, and the JIT is still busy during the first runs.
            saturatedRunCount = saturated ? saturatedRunCount + 1 : 0;
            if (saturated && saturatedRunCount < SATURATED_RUNS) {
                return false;
            }
            isRamping = !saturated && rate < maxRate;
            rate = saturated ? estimatedCapacity : Math.min(maxRate, RAMP_FACTOR * rate);
            return !saturated || rate == 0;
        }
        fullRunCount++;
        long sendingNs = elapsedNs - Math.max(0, receiver.get(Metric.DELAY_GROWTH_NS));
        boolean pathSustainedRate = loss <= maxLoss + 1e-12 && sendingNs >= MIN_SENDING_FRACTION * elapsedNs;
        boolean passes = pathSustainedRate && delivery.sent() * 1e9 / sendingNs >= MIN_SENT_FRACTION * rate;
        // A pause of a host or of the path can lose datagrams at any rate, so such a failure is retried.
        boolean mayBeDisturbed = deliveredRate >= NEAR_MISS_FRACTION * (1 - maxLoss) * rate
                || (deliveredRate < DISTURBED_FRACTION * maxDeliveredRate && rate <= maxDeliveredRate);
        isRetrying = !passes && !isRetrying && (pathSustainedRate || mayBeDisturbed);
        if (isRetrying) {
            return passedRate == 0;
        }
        passedRate = passes ? rate : passedRate;
        passedSentCount = passes ? delivery.sent() : passedSentCount;
        // No rate above a saturated path's delivered rate can pass, unless the overload reduced that rate.
        boolean showsCapacity = deliveredRate >= SATURATED_FRACTION * rate
                && deliveredRate >= passedRate * MIN_SENDING_FRACTION
                && (pathSustainedRate || deliveredRate < NEAR_MISS_FRACTION * delivery.sent() * 1e9 / sendingNs);
        failedRate = passes
                ? failedRate
                : showsCapacity ? Math.min(rate, deliveredRate / (1 - maxLoss) / MIN_SENDING_FRACTION) : rate;
        hostLimit = passes
                ? hostLimit
                : pathSustainedRate
                        ? describeSenderLimit(sender, sendingNs)
                        : describeReceiverLimit(delivery, receiver);
        estimatedCapacity = fullRunCount == 1 ? Math.min(estimatedCapacity, candidateRate) : estimatedCapacity;
        if (passedRate > 0 && Double.isFinite(failedRate)) {
            double middle = Math.sqrt(passedRate * failedRate);
            rate = !passes && candidateRate > middle && candidateRate * PRECISION < failedRate ? candidateRate : middle;
        } else {
            rate = passes ? Math.min(maxRate, rate * (1 + step)) : Math.min(candidateRate, rate / (1 + step));
            step *= STEP_GROWTH;
        }
        return passes || passedRate == 0;
    }

    /** A sender that had idle time was blocked by a full socket, so the bottleneck is its own interface. */
    private String describeSenderLimit(Metrics sender, long sendingNs) {
        return sender.get(Metric.WAITED_NS) < IDLE_FRACTION * sendingNs * flow.threads()
                ? "the sender fell behind"
                : "";
    }

    private static String describeReceiverLimit(DeliveryCounts delivery, Metrics receiver) {
        long lostCount = delivery.sent() - delivery.received();
        return lostCount > 0 && 2 * LinkColumns.getDropCount(receiver) >= lostCount
                ? "the receiving socket dropped datagrams"
                : "";
    }

    /**
     * Returns the warning for the reported run. Call it once the search is over.
     *
     * @throws Failure if messages arrived and no rate was within {@code --max-loss}
     */
    Optional<String> getWarning() {
        String bound = Decimals.formatPlain(maxLossPercent) + "%";
        if (passedRate == 0 && rate > 0) {
            throw new Failure(
                    "no rate was within --max-loss " + bound + "; the lowest that was tried, " + lastRunSummary);
        } else if (passedRate >= maxRate) {
            return Optional.of("the search ended at the server's --max-bitrate; the path may carry more");
        } else if (!hostLimit.isEmpty()) {
            return Optional.of("above this rate " + hostLimit
                    + ", so the limit may be that host's and not the path's; raise -s, or use more cores with -T");
        } else if (!isPrecise()) {
            return Optional.of("the search did not converge to 2% in " + fullRunCount
                    + " runs, because the loss was intermittent; raise --duration");
        } else if (maxLoss > 0 && passedSentCount * maxLoss < 1) {
            return Optional.of(
                    passedSentCount + " datagrams are too few to show a loss of " + bound + "; raise --duration");
        }
        return Optional.empty();
    }
}
