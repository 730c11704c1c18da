package perftest.cluster;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import perftest.result.Result;
import perftest.spec.Column;

/** Aggregates the results of pairs that shared a measurement window. */
final class PairAggregate {
    private static final List<Column> COMMON_COLUMNS = List.of(
            Column.STATUS,
            Column.TEST,
            Column.TRANSPORT,
            Column.DIRECTION,
            Column.SIZE,
            Column.SIZE_MIX,
            Column.REPLY_SIZE,
            Column.LATENCY_KIND);
    private static final List<Column> RATES =
            List.of(Column.BANDWIDTH_MIB_S, Column.BANDWIDTH_MBIT_S, Column.RATE_MSG_S);
    private static final List<Column> COUNTS = List.of(Column.SENT, Column.RECEIVED, Column.LOST);

    private static final double MIN_ELAPSED_RATIO = 0.87;

    private PairAggregate() {}

    /**
     * @param measured results with the same name; not empty
     * @param plannedCount the number of scheduled pairs
     */
    static Result of(List<Result> measured, int plannedCount, Pairing pairing) {
        Result first = measured.get(0);
        Map<Column, Object> columns = new EnumMap<>(first.columns());
        Column host = pairing == Pairing.INCAST ? Column.SERVER_HOST : Column.CLIENT_HOST;
        Column rank = pairing == Pairing.INCAST ? Column.SERVER_RANK : Column.CLIENT_RANK;
        columns.keySet().removeIf(column -> !COMMON_COLUMNS.contains(column) && column != host && column != rank);
        columns.put(Column.NAME, first.name() + Result.TOTAL_SUFFIX);
        columns.put(Column.PARTIAL, measured.stream().anyMatch(Result::isPartial) ? "yes" : "no");
        double elapsedS = measured.stream()
                .mapToDouble(result -> result.number(Column.ELAPSED_S))
                .max()
                .orElseThrow();
        columns.put(Column.ELAPSED_S, elapsedS);
        // A pair that ends early frees bandwidth for the others, so the sum of the rates would overstate the total.
        boolean isUneven =
                measured.stream().anyMatch(result -> result.number(Column.ELAPSED_S) < MIN_ELAPSED_RATIO * elapsedS);
        for (Column column : RATES) {
            columns.put(
                    column,
                    sum(
                            measured,
                            result -> result.number(column)
                                    * (isUneven ? result.number(Column.ELAPSED_S) / elapsedS : 1)));
        }
        for (Column column : COUNTS) {
            if (measured.stream().allMatch(result -> result.has(column))) {
                columns.put(column, (long) sum(measured, result -> result.number(column)));
            }
        }
        boolean byBandwidth = first.text(Column.TRIAL_METRIC).equals(Column.BANDWIDTH_MIB_S.key());
        columns.put(Column.TRIAL_METRIC, (byBandwidth ? Column.BANDWIDTH_MIB_S : Column.RATE_MSG_S).key());
        // Jain's fairness index.
        double totalRate = sum(measured, result -> result.number(Column.RATE_MSG_S));
        columns.put(
                Column.FAIRNESS,
                totalRate
                        * totalRate
                        / measured.size()
                        / sum(measured, result -> Math.pow(result.number(Column.RATE_MSG_S), 2)));
        List<String> warnings = new ArrayList<>();
        if (measured.size() < plannedCount) {
            warnings.add("includes " + measured.size() + " of " + plannedCount + " pairs");
        }
        if (isUneven) {
            warnings.add(
                    "the pairs' measurement windows differ, so the total is averaged over the longest; use a longer --duration without -n");
        }
        if (!warnings.isEmpty()) {
            columns.put(Column.NOTES, String.join(Result.WARNING_SEPARATOR, warnings));
        }
        return new Result(first.levels(), columns, first.options(), Map.of(), List.of(), List.of(), List.of(), "");
    }

    private static double sum(List<Result> results, ToDoubleFunction<Result> metric) {
        return results.stream().mapToDouble(metric).sum();
    }
}
