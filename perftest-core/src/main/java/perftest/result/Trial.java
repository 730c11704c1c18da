package perftest.result;

import java.util.List;
import perftest.measure.FlowTraits;
import perftest.measure.Measurement;
import perftest.measure.RowValues;
import perftest.measure.Samples;
import perftest.spec.Column;
import perftest.text.Units;

/**
 * The summary values of one trial.
 *
 * @param startEpochMs when its measurement began; 0 if that is unknown
 */
public record Trial(
        long iterations,
        double elapsedS,
        double meanUs,
        double p50Us,
        double p99Us,
        double bandwidthMibS,
        double rate,
        long startEpochMs) {

    public Trial(
            long iterations,
            double elapsedS,
            double meanUs,
            double p50Us,
            double p99Us,
            double bandwidthMibS,
            double rate) {
        this(iterations, elapsedS, meanUs, p50Us, p99Us, bandwidthMibS, rate, 0);
    }

    public static Trial of(FlowTraits flow, Measurement measurement) {
        RowValues row = measurement.getRowValues(flow);
        Samples samples = measurement.samples();
        return new Trial(
                row.iterations(),
                measurement.total().elapsedNs() / 1e9,
                row.meanUs(),
                samples.getPercentileUs(50),
                samples.getPercentileUs(99),
                row.bandwidthMibS(),
                row.rate(),
                measurement.startEpochMs());
    }

    public static double[] getValues(List<Trial> trials, Column column) {
        return trials.stream().mapToDouble(trial -> trial.getValue(column)).toArray();
    }

    /** Returns the value of {@code column}, or NaN if trials do not record it. */
    public double getValue(Column column) {
        return switch (column) {
            case MEAN_US -> meanUs;
            case P50_US -> p50Us;
            case P99_US -> p99Us;
            case BANDWIDTH_MIB_S -> bandwidthMibS;
            case BANDWIDTH_MBIT_S -> bandwidthMibS * Units.MIB * Byte.SIZE / 1e6;
            case RATE_MSG_S -> rate;
            default -> Double.NaN;
        };
    }
}
