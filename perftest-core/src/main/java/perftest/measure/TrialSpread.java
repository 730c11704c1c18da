package perftest.measure;

import java.util.Arrays;
import java.util.EnumSet;
import org.apache.commons.statistics.descriptive.DoubleStatistics;
import org.apache.commons.statistics.descriptive.Median;
import org.apache.commons.statistics.descriptive.Statistic;
import org.apache.commons.statistics.distribution.TDistribution;

/** The dispersion of the trials' values. */
public record TrialSpread(int count, double min, double max, double mean, double stddev, double median, double mad) {
    /** The minimum trial count for a confidence interval. */
    public static final int MIN_COUNT_FOR_INTERVAL = 3;

    public static TrialSpread of(double... values) {
        DoubleStatistics statistics = DoubleStatistics.of(
                EnumSet.of(Statistic.MIN, Statistic.MAX, Statistic.MEAN, Statistic.STANDARD_DEVIATION), values);
        double median = Median.withDefaults().withCopy(true).evaluate(values);
        double mad = Median.withDefaults()
                .evaluate(Arrays.stream(values)
                        .map(value -> Math.abs(value - median))
                        .toArray());
        return new TrialSpread(
                values.length,
                statistics.getAsDouble(Statistic.MIN),
                statistics.getAsDouble(Statistic.MAX),
                statistics.getAsDouble(Statistic.MEAN),
                statistics.getAsDouble(Statistic.STANDARD_DEVIATION),
                median,
                mad);
    }

    /** Returns the half-width of the mean's 95% confidence interval (Student's t); NaN below {@link #MIN_COUNT_FOR_INTERVAL}. */
    public double getConfidenceHalfWidth() {
        return count < MIN_COUNT_FOR_INTERVAL ? Double.NaN : computeT95(count - 1) * Math.sqrt(getVarianceOfMean());
    }

    private double getVarianceOfMean() {
        return stddev * stddev / count;
    }

    private static double computeT95(double degreesOfFreedom) {
        return TDistribution.of(degreesOfFreedom).inverseCumulativeProbability(0.975);
    }
}
