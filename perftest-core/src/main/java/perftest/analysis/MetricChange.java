package perftest.analysis;

import java.util.List;
import java.util.stream.DoubleStream;
import org.apache.commons.statistics.distribution.TDistribution;
import perftest.measure.TrialSpread;
import perftest.result.Result;
import perftest.result.Trial;
import perftest.spec.Column;
import perftest.text.Decimals;

/**
 * The ratio of one test's new value to its baseline value, with a confidence interval computed on a log scale.
 *
 * @param before the geometric mean of the baselines, or the arithmetic mean if one of them is 0
 * @param baselineError the uncertainty of {@code before}: between runs if there are several, else between trials
 * @param currentTrials the new run's trials
 * @param gatedTestCount the number of tests that share one false-alarm rate
 */
public record MetricChange(
        Column metric,
        double before,
        double after,
        int baselineCount,
        StandardError baselineError,
        List<Trial> currentTrials,
        int gatedTestCount) {
    /** The probability that any test of an unchanged run has its whole interval on the worse side. */
    private static final double FALSE_ALARM_RATE = 0.05;

    /** The interval extends at most this factor to either side, so that no amount of noise hides a large change. */
    private static final double MAX_MARGIN_FACTOR = 4;

    /** The standard error of a natural logarithm, estimated from {@code sampleCount} values. NaN if they are too few. */
    public record StandardError(double value, int sampleCount) {
        static StandardError ofMean(double[] trials) {
            return new StandardError(
                    trials.length < TrialSpread.MIN_COUNT_FOR_INTERVAL
                            ? Double.NaN
                            : computeLogStddev(trials) / Math.sqrt(trials.length),
                    trials.length);
        }

        /** Of the difference between one more run and the mean of {@code runs}. */
        static StandardError ofPrediction(double[] runs) {
            return new StandardError(computeLogStddev(runs) * Math.sqrt(1 + 1.0 / runs.length), runs.length);
        }

        /** With a 0 among the values, returns the coefficient of variation, which is the first-order approximation. */
        private static double computeLogStddev(double[] values) {
            TrialSpread linear = TrialSpread.of(values);
            return linear.min() > 0
                    ? TrialSpread.of(DoubleStream.of(values).map(Math::log).toArray())
                            .stddev()
                    : linear.stddev() / Math.abs(linear.mean());
        }

        double computeMargin(double tailProbability) {
            return Double.isNaN(value)
                    ? value
                    : value * TDistribution.of(sampleCount - 1).inverseSurvivalProbability(tailProbability);
        }
    }

    static MetricChange of(List<Result> baselines, Result current, Column metric) {
        double[] runs =
                baselines.stream().mapToDouble(result -> result.number(metric)).toArray();
        return new MetricChange(
                metric,
                computeCenter(runs),
                current.number(metric),
                runs.length,
                runs.length > 1
                        ? StandardError.ofPrediction(runs)
                        : StandardError.ofMean(
                                Trial.getValues(baselines.getFirst().trials(), metric)),
                current.trials(),
                1);
    }

    private static double computeCenter(double[] runs) {
        TrialSpread linear = TrialSpread.of(runs);
        if (linear.min() == linear.max()) {
            // exp(log(x)) is not always x, and identical runs must have a ratio of exactly 1.
            return linear.min();
        }
        return linear.min() > 0
                ? Math.exp(DoubleStream.of(runs).map(Math::log).average().orElseThrow())
                : linear.mean();
    }

    MetricChange withGatedTestCount(int count) {
        return new MetricChange(metric, before, after, baselineCount, baselineError, currentTrials, count);
    }

    /** Returns {@code after / before}, which is infinite for a change from 0. */
    double getRatio() {
        return after == before ? 1 : after / before;
    }

    public double getPercent() {
        return 100 * (getRatio() - 1);
    }

    /**
     * Returns the logarithmic distance from the ratio to the interval's upper or lower limit; NaN if there is no interval.
     * The new run's scatter counts only as far as its extreme trial, so it cannot excuse a change that every trial shows.
     */
    double computeMargin(boolean isUpper) {
        // Bonferroni's correction. Up to two tests get the usual two-sided 95% interval.
        double tailProbability = FALSE_ALARM_RATE / Math.max(2, gatedTestCount);
        double[] trials = Trial.getValues(currentTrials, metric);
        double currentMargin = StandardError.ofMean(trials).computeMargin(tailProbability);
        if (!Double.isNaN(currentMargin)) {
            TrialSpread spread = TrialSpread.of(trials);
            currentMargin =
                    Math.min(currentMargin, Math.abs(Math.log((isUpper ? spread.max() : spread.min()) / after)));
        } else if (baselineCount > 1) {
            currentMargin = 0;
        }
        return Math.min(
                Math.log(MAX_MARGIN_FACTOR), Math.hypot(baselineError.computeMargin(tailProbability), currentMargin));
    }

    /** Returns the logarithmic distance by which the ratio is worse than {@code limitPercent} of the baseline. */
    double computeExcess(double limitPercent) {
        return metric.higherIsBetter()
                ? Math.log(Math.max(0, 1 - limitPercent / 100) / getRatio())
                : Math.log(getRatio() / (1 + limitPercent / 100));
    }

    public String classify() {
        double logRatio = Math.log(getRatio());
        if (logRatio == 0) {
            return "same";
        } else if (Math.abs(logRatio) <= computeMargin(logRatio < 0)) {
            return "within noise";
        }
        return computeExcess(0) > 0 ? "worse" : "better";
    }

    public String formatPercent() {
        return Double.isInfinite(getRatio()) ? "from 0" : formatRatio(getRatio());
    }

    /** Returns text such as {@code [-4.0%, +26.1%]}, which is empty if there is no interval. */
    public String formatInterval() {
        double lower = getRatio() / Math.exp(computeMargin(false));
        double upper = getRatio() * Math.exp(computeMargin(true));
        return Double.isFinite(lower + upper) ? "[" + formatRatio(lower) + ", " + formatRatio(upper) + "]" : "";
    }

    private static String formatRatio(double ratio) {
        return (ratio > 1 ? "+" : "") + Decimals.formatFixed(100 * (ratio - 1), 1) + "%";
    }
}
