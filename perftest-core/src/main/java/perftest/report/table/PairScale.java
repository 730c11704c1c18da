package perftest.report.table;

import java.util.stream.Collectors;
import perftest.analysis.OutlierThresholds;
import perftest.analysis.PairMatrix;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.text.Decimals;
import perftest.text.Units;

/**
 * The unit for all values of a matrix, chosen so that the median has at most three integer digits.
 *
 * @param title the metric and its unit
 */
public record PairScale(String title, double factor) {
    public static PairScale of(PairMatrix matrix, OutlierThresholds thresholds, BandwidthUnit unit) {
        if (matrix.getMetric() == Column.BANDWIDTH_MIB_S) {
            return unit == BandwidthUnit.BITS
                    ? fitToMedian("bandwidth in ", thresholds.median, unit.convert(1), 1000, "Mbit/s", "Gbit/s")
                    : fitToMedian("bandwidth in ", thresholds.median, 1, 1024, "MiB/s", "GiB/s");
        }
        String latencyLabel = matrix.isOneWay() ? "mean latency, one way, in " : "mean round trip in ";
        return matrix.getMetric().higherIsBetter()
                ? fitToMedian("rate in ", thresholds.median, 1, 1000, "msg/s", "k msg/s", "M msg/s")
                : fitToMedian(latencyLabel, thresholds.median, 1, 1000, "us", "ms");
    }

    private static PairScale fitToMedian(
            String titlePrefix, double median, double initialFactor, int step, String... symbols) {
        int power = 0;
        double factor = initialFactor;
        for (; power < symbols.length - 1 && median * factor >= step; power++) {
            factor /= step;
        }
        return new PairScale(titlePrefix + symbols[power], factor);
    }

    public String format(double value) {
        return Decimals.formatSignificant(value * factor, 3);
    }

    public static String describeTotal(Result total, BandwidthUnit unit) {
        String value = total.text(Column.TRIAL_METRIC).equals(Column.RATE_MSG_S.key())
                ? Units.formatMessageRate(total.number(Column.RATE_MSG_S))
                : unit.format(total.number(Column.BANDWIDTH_MBIT_S));
        return "total " + value + ", fairness " + Decimals.formatFixed(total.number(Column.FAIRNESS), 3)
                + total.getWarnings().stream().map(note -> "; " + note).collect(Collectors.joining());
    }
}
