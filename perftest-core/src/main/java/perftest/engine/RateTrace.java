package perftest.engine;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import perftest.measure.Interval;
import perftest.measure.Metric;
import perftest.measure.MetricUnit;
import perftest.measure.Metrics;

/** The receiver's rate and the sender's TCP state between consecutive snapshots. Rates are iterations per second. */
final class RateTrace {
    private static final double GROWTH = 1.02;
    private static final int FLAT_STEPS = 3;
    /** Slow start ends in loss or in a draining queue, and the rate varies by more than this until then. */
    private static final double LEVEL_SPREAD = 0.1;

    private static final double EVEN_SPREAD = 0.03;
    /** A shorter queue holds under 1% of a usual window. */
    private static final long DEEP_QUEUE_US = 10_000;

    private static final double CWND_CHANGE = 0.2;
    /** It takes one round trip to detect a loss, and one more to repair it. */
    private static final int RECOVERY_ROUND_TRIPS = 2;

    private final List<Double> rates = new ArrayList<>();
    private Interval total = Interval.EMPTY;
    private Metrics sender = Metrics.NONE;
    private double maxRate;
    private double sustainedRate;
    private int flatStepCount;
    private double cwndBytes;
    private long stableNs;

    void add(Interval cumulative) {
        Interval step = cumulative.since(total);
        total = cumulative;
        sender = step.sender();
        double rate = step.throughput().getRatePerSecond();
        rates.add(rate);
        flatStepCount = rate > maxRate * GROWTH || maxRate == 0 ? 0 : flatStepCount + 1;
        maxRate = Math.max(maxRate, rate);
        if (rates.size() >= FLAT_STEPS) {
            sustainedRate = Math.max(sustainedRate, summarize(FLAT_STEPS).getMin());
        }
        stableNs += step.throughput().elapsedNs();
        if (sender.get(Metric.RETRANSMITS) > 0
                || Math.abs(sender.getMean(Metric.CWND_BYTES) - cwndBytes) > CWND_CHANGE * cwndBytes) {
            cwndBytes = sender.getMean(Metric.CWND_BYTES);
            stableNs = 0;
        }
    }

    /**
     * Whether the rate is level, and TCP has stopped overfilling a deep queue. Slow start continues after the rate is
     * level, and a window that opened during its losses would count all the data that had waited behind them.
     */
    boolean isSteady() {
        boolean hasDeepQueue = sender.getMean(Metric.RTT_US) - sender.get(Metric.MIN_RTT_US) >= DEEP_QUEUE_US;
        return flatStepCount >= FLAT_STEPS
                && getSpread(2) <= LEVEL_SPREAD
                && !(hasDeepQueue && stableNs < RECOVERY_ROUND_TRIPS * getLoadedRoundTripNs());
    }

    /** Whether the last steps differ by more than a short window could average out. */
    boolean isUneven() {
        return rates.size() >= FLAT_STEPS && !(getSpread(FLAT_STEPS) <= EVEN_SPREAD);
    }

    boolean hasTooFewSteps() {
        return rates.size() <= FLAT_STEPS;
    }

    /** Whether the last step was clearly faster than every earlier one. */
    boolean isRising() {
        return !hasTooFewSteps() && flatStepCount == 0 && getSpread(2) > LEVEL_SPREAD;
    }

    /** True also where the sender's counter is absent. */
    boolean hasRetransmits() {
        return total.sender().get(Metric.RETRANSMITS) != 0;
    }

    /** Returns the kernel's round-trip time, which includes queueing; 0 if it is absent. */
    long getLoadedRoundTripNs() {
        return Math.round(sender.getMean(Metric.RTT_US, Metric.SAMPLES, MetricUnit.NANOSECONDS));
    }

    /** The mean of the last steps; 0 before the first. */
    double getRecentRate() {
        return summarize(FLAT_STEPS).getAverage();
    }

    /** The highest rate that consecutive steps all reached. */
    double getSustainedRate() {
        return sustainedRate;
    }

    double getFirstRate() {
        return rates.isEmpty() ? 0 : rates.getFirst();
    }

    double getLastRate() {
        return rates.isEmpty() ? 0 : rates.getLast();
    }

    private double getSpread(int stepCount) {
        return 1 - summarize(stepCount).getMin() / summarize(stepCount).getMax();
    }

    private DoubleSummaryStatistics summarize(int stepCount) {
        return rates.subList(Math.max(0, rates.size() - stepCount), rates.size()).stream()
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
    }
}
