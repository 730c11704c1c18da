package perftest.report.plot;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import perftest.result.Result;
import perftest.spec.Column;

/** Reduces a result to what the overview charts read. */
final class ResultSummaries {
    /** The columns that the overview reads, in addition to the latency statistics. */
    private static final Set<Column> COLUMNS = EnumSet.of(
            Column.NAME,
            Column.STATUS,
            Column.TEST,
            Column.TRANSPORT,
            Column.DIRECTION,
            Column.SIZE,
            Column.LATENCY_KIND,
            Column.TRIAL_METRIC,
            Column.TRIAL_CI95,
            Column.P50_CI95_US,
            Column.P99_CI95_US,
            Column.BANDWIDTH_MIB_S,
            Column.RATE_MSG_S,
            Column.TARGET_RATE_MSG_S,
            Column.SENT,
            Column.ELAPSED_S,
            Column.LOST_PERCENT,
            Column.CACHED,
            Column.PARTIAL,
            Column.DISTURBED,
            Column.NOTES,
            Column.MISSED);

    private ResultSummaries() {}

    /** Returns the levels, options and charted columns of {@code result}. Option strings are interned, as most repeat. */
    static Result createSummary(Result result) {
        Map<Column, Object> columns = result.columns().entrySet().stream()
                .filter(entry -> COLUMNS.contains(entry.getKey())
                        || !Quantity.getStatistic(entry.getKey()).isEmpty())
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
        Map<String, String> options = result.options().entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        entry -> entry.getKey().intern(),
                        entry -> entry.getValue().intern()));
        return new Result(result.levels(), columns, options, Map.of(), List.of(), List.of(), List.of(), "");
    }
}
