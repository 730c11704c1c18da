package perftest.result;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import perftest.measure.TrialSpread;
import perftest.spec.Column;

/** Computes the errors of the percentiles that each trial records. */
public final class PercentileErrors {
    /** The error column of each percentile column that has one. */
    public static final Map<Column, Column> COLUMNS =
            Map.of(Column.P50_US, Column.P50_CI95_US, Column.P99_US, Column.P99_CI95_US);

    private PercentileErrors() {}

    /** Returns the half-width of each percentile's 95% confidence interval, by error column; empty with too few trials. */
    public static Map<Column, Double> computeHalfWidths(List<Trial> trials) {
        Map<Column, Double> errors = new EnumMap<>(Column.class);
        if (trials.size() >= TrialSpread.MIN_COUNT_FOR_INTERVAL) {
            COLUMNS.forEach((percentile, error) -> errors.put(
                    error, TrialSpread.of(Trial.getValues(trials, percentile)).getConfidenceHalfWidth()));
            errors.values().removeIf(error -> !Double.isFinite(error));
        }
        return errors;
    }
}
