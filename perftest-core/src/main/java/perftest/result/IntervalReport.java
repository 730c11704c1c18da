package perftest.result;

import java.util.Map;
import java.util.stream.Collectors;
import perftest.measure.IntervalSamples;
import perftest.spec.Column;

/**
 * One interval of one flow, summed over its threads. A trial's reports cover all of it, and are never merged. The trial
 * may be discarded later.
 *
 * @param nameSuffix the suffix of the result's name, such as {@code /reverse}; may be empty
 * @param trialStartEpochMs identifies the trial, as {@link Trial#startEpochMs} does
 * @param startNs from the start of the trial, as is {@code endNs}
 * @param values the measured subset of {@link Result.Period#COLUMNS}
 * @param unitsPerNs the unit of {@code samples}
 */
public record IntervalReport(
        String nameSuffix,
        long trialStartEpochMs,
        long startNs,
        long endNs,
        Map<Column, Double> values,
        IntervalSamples samples,
        int unitsPerNs) {

    /** A report formats this before the first test, so that it loads no classes during a measurement. */
    public static final IntervalReport WARM_UP =
            new IntervalReport("", 0, 0, 1, Map.of(Column.RATE_MSG_S, 0.5), IntervalSamples.NONE, 1);

    public static Map<Column, Double> toValues(Result.Period period) {
        return period.columns().keySet().stream().collect(Collectors.toMap(column -> column, period::number));
    }

    public boolean isFirstOfTrial() {
        return startNs == 0;
    }
}
