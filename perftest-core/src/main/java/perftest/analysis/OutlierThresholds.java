package perftest.analysis;

import java.util.Comparator;
import java.util.List;

/** The median of a test's pairs, and the thresholds for outliers. {@code docs/clusters.md} describes them. */
public final class OutlierThresholds {
    // The range of the factor by which an outlier is worse than the median.
    private static final double MIN_RATE_FACTOR = 1.25;
    private static final double MAX_RATE_FACTOR = 2;
    private static final double MIN_LATENCY_FACTOR = 1.5;
    private static final double MAX_LATENCY_FACTOR = 3;

    /** 3.5 standard deviations, in median absolute deviations. */
    private static final double THRESHOLD_MADS = 3.5 * 1.4826;

    private static final double MIN_LOSS_PERCENT = 0.5;
    private static final double LOSS_FACTOR = 10;

    /** Among three hosts, a faulty one is in four of the six pairs. */
    private static final int SMALL_MATRIX_PAIR_COUNT = 6;

    public final double median;

    private final boolean higherIsBetter;
    private final double factor;
    private final double maxLossPercent;

    /** The matrix must have a measured pair. */
    public OutlierThresholds(PairMatrix matrix) {
        higherIsBetter = matrix.getMetric().higherIsBetter();
        List<PairValue> pairs = matrix.getComparablePairs();
        double sign = higherIsBetter ? -1 : 1;
        double[] bestFirst =
                pairs.stream().mapToDouble(pair -> sign * pair.value()).sorted().toArray();
        int medianIndex = Math.min(
                (bestFirst.length - 1) / 2, bestFirst.length <= SMALL_MATRIX_PAIR_COUNT ? 1 : Integer.MAX_VALUE);
        median = sign * bestFirst[medianIndex];
        // Faults make pairs worse, so only the better half shows the spread of healthy ones.
        double spread = Math.pow(1 / getSlowdownFactor(sign * bestFirst[medianIndex / 2]), THRESHOLD_MADS);
        factor = higherIsBetter
                ? Math.max(MIN_RATE_FACTOR, Math.min(MAX_RATE_FACTOR, spread))
                : Math.max(MIN_LATENCY_FACTOR, Math.min(MAX_LATENCY_FACTOR, spread));
        double[] losses =
                pairs.stream().mapToDouble(PairValue::lossPercent).sorted().toArray();
        maxLossPercent = Math.max(MIN_LOSS_PERCENT, LOSS_FACTOR * losses[medianIndex]);
    }

    /** Returns the factor by which the value is worse than the median; below 1 if it is better. */
    public double getSlowdownFactor(double value) {
        return higherIsBetter ? median / value : value / median;
    }

    public Comparator<PairValue> worstFirst() {
        return Comparator.comparingDouble(pair -> -getSlowdownFactor(pair.value()));
    }

    public boolean isSlow(PairValue pair) {
        return getSlowdownFactor(pair.value()) > factor;
    }

    public boolean isLossy(PairValue pair) {
        return pair.lossPercent() > maxLossPercent;
    }

    public boolean isOutlier(PairValue pair) {
        return isSlow(pair) || isLossy(pair);
    }

    /** Returns whether {@code pair} is worse than the reference value by more than the maximum factor. */
    public boolean isExtremeOutlier(PairValue pair, double referenceValue) {
        return getSlowdownFactor(pair.value()) / getSlowdownFactor(referenceValue)
                > (higherIsBetter ? MAX_RATE_FACTOR : MAX_LATENCY_FACTOR);
    }
}
