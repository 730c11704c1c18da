package perftest.result;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import perftest.measure.DeviceEvent;
import perftest.measure.RowValues;
import perftest.spec.Column;
import perftest.spec.Requirement;
import perftest.text.Decimals;
import perftest.text.Names;
import perftest.text.Text;

/**
 * One test's outcome. Every report is rendered from this alone, whether it was just measured or read from a file.
 *
 * @param levels the test's name in each level of the plan
 * @param columns a String, Long or Double for each column that was measured
 * @param histogram the samples in HdrHistogram's compressed Base64 form; empty when there are none
 */
public record Result(
        List<String> levels,
        Map<Column, Object> columns,
        Map<String, String> options,
        Map<String, String> facts,
        List<Trial> trials,
        List<Period> intervals,
        List<DeviceEvent> events,
        String histogram) {
    /** Separates the lines of the notes column. */
    public static final String WARNING_SEPARATOR = " | ";

    /** The name suffix of a result that sums up pairs. */
    public static final String TOTAL_SUFFIX = "/total";

    /** The interval that ends {@code endS} seconds into the test, with the measured subset of {@link #COLUMNS}. */
    public record Period(double endS, Map<Column, Number> columns) {
        public static final List<Column> COLUMNS = List.of(
                Column.RATE_MSG_S,
                Column.BANDWIDTH_MBIT_S,
                Column.RETRANSMITS,
                Column.TCP_RTT_US,
                Column.TCP_MIN_RTT_US,
                Column.CWND_BYTES,
                Column.RETRANSMIT_PERCENT,
                Column.PATH_MTU,
                Column.P50_US,
                Column.P99_US,
                Column.MAX_US,
                Column.LOST);

        /** Returns NaN if {@code column} is absent. */
        public double number(Column column) {
            return columns.getOrDefault(column, Double.NaN).doubleValue();
        }
    }

    public String name() {
        return text(Column.NAME);
    }

    /** Returns whether this is the result of one host pair in a cluster run. */
    public boolean isPair() {
        return has(Column.CLIENT_RANK) && has(Column.SERVER_RANK);
    }

    /** Returns whether this is the sum of pairs that ran concurrently. */
    public boolean isTotal() {
        return has(Column.FAIRNESS) && !isPair();
    }

    /** Returns whether a signal interrupted the test. A partial result gets no verdict. */
    public boolean isPartial() {
        return status() == Status.OK && text(Column.PARTIAL).equals("yes");
    }

    /** Returns whether the test succeeded without interruption. */
    public boolean isComplete() {
        return status() == Status.OK && !isPartial();
    }

    /** Returns whether the trial metric is latency, and not bandwidth or rate. */
    public boolean isLatency() {
        return text(Column.TRIAL_METRIC).equals(Column.MEAN_US.key());
    }

    /** Returns the name, followed by the host pair if there is one. */
    public String getTitle() {
        return isPair() ? name() + " " + text(Column.CLIENT_HOST) + "->" + text(Column.SERVER_HOST) : name();
    }

    public Result with(Map<Column, ?> addedColumns) {
        Map<Column, Object> mergedColumns = new EnumMap<>(columns);
        mergedColumns.putAll(addedColumns);
        return new Result(levels, mergedColumns, options, facts, trials, intervals, events, histogram);
    }

    public Status status() {
        return Names.parse("status", text(Column.STATUS), Status.values());
    }

    public boolean has(Column column) {
        return columns.containsKey(column);
    }

    /** Returns {@code column} as locale-independent text without exponents or control characters; empty if absent. */
    public String text(Column column) {
        Object value = columns.getOrDefault(column, "");
        return value instanceof Double decimal
                ? Decimals.formatSignificant(decimal, 9)
                : Text.toPrintable(value.toString());
    }

    /** Returns the value of {@code column}, or NaN if it is absent. */
    public double number(Column column) {
        return columns.get(column) instanceof Number value ? value.doubleValue() : Double.NaN;
    }

    /** Returns the bottleneck with its evidence, or an empty string if none was identified. */
    public String describeLimit() {
        return has(Column.LIMITED_BY)
                ? "limited by " + text(Column.LIMITED_BY) + ": " + text(Column.LIMIT_EVIDENCE)
                : "";
    }

    public List<String> getWarnings() {
        return has(Column.NOTES) ? List.of(text(Column.NOTES).split(Pattern.quote(WARNING_SEPARATOR), -1)) : List.of();
    }

    /** Returns the table row of a test that ran. */
    public RowValues getRowValues() {
        return new RowValues(
                columns.get(Column.ITERATIONS) instanceof Long iterations ? iterations : 0,
                number(Column.PERCENTILE_US),
                number(Column.LAST_MEAN_US),
                number(Column.MEAN_US),
                number(Column.LAST_BANDWIDTH_MIB_S),
                number(Column.BANDWIDTH_MIB_S),
                number(Column.LAST_RATE_MSG_S),
                number(Column.RATE_MSG_S));
    }

    /**
     * Returns a copy with the verdict for {@code requirements}. An absent column fails its requirement. A total or a
     * partial result gets no verdict.
     */
    public Result withVerdict(List<Requirement> requirements) {
        if (requirements.isEmpty() || isTotal() || isPartial()) {
            return this;
        }
        List<Requirement> missed = requirements.stream()
                .filter(bound -> !has(bound.column()) || !bound.isSatisfiedBy(number(bound.column())))
                .distinct()
                .toList();
        Result evaluated = with(
                Map.of(Column.VERDICT, missed.isEmpty() ? "pass" : "fail", Column.MISSED, Requirement.join(missed)));
        evaluated.columns.remove(Column.MISSED, "");
        return evaluated;
    }

    /** Returns a message for each missed bound. */
    public List<String> describeMissedBounds() {
        return (has(Column.MISSED) ? Requirement.parseList(text(Column.MISSED)) : List.<Requirement>of())
                .stream()
                        .map(bound -> bound + " is missed: " + bound.column().key()
                                + (has(bound.column()) ? " is " + text(bound.column()) : " was not measured"))
                        .toList();
    }
}
