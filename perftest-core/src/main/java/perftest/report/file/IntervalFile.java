package perftest.report.file;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import perftest.io.TextOutput;
import perftest.plan.PlannedTest;
import perftest.result.IntervalReport;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.text.Decimals;

/** {@code --intervals}: a row for each flow and interval, written when the interval ends. */
public final class IntervalFile extends LogFile {
    private static final List<Column> COLUMNS = List.of(
            Column.RATE_MSG_S,
            Column.BANDWIDTH_MBIT_S,
            Column.P50_US,
            Column.P99_US,
            Column.MAX_US,
            Column.LOST,
            Column.RETRANSMITS,
            Column.TCP_RTT_US,
            Column.TCP_MIN_RTT_US,
            Column.CWND_BYTES,
            Column.RETRANSMIT_PERCENT,
            Column.PATH_MTU);

    private static final String HEADER = COLUMNS.stream()
            .map(Column::key)
            .collect(Collectors.joining(",", "name,time,end_s,", ",trial,attempt,trial_started_at"));

    /** Always has milliseconds, since CSV readers infer one format for a column. */
    private static final DateTimeFormatter TIME_FORMAT =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    /** By the name of a pending result. */
    private final Map<String, Integer> attemptCounts = new HashMap<>();

    private String testName = "";
    private int trialNumber = 1;

    public IntervalFile(TextOutput out) {
        super(out, HEADER);

        formatRow("", 0, IntervalReport.WARM_UP);
    }

    @Override
    protected boolean hasLines(Result result) {
        return true;
    }

    @Override
    protected boolean isOfTrial(String line, Set<Long> startEpochsMs) {
        try {
            return startEpochsMs.contains(
                    Instant.parse(line.substring(line.lastIndexOf(',') + 1)).toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            return false;
        }
    }

    @Override
    public void testStarted(PlannedTest test) {
        testName = test.name();
    }

    @Override
    public void onTrialStarted(int number) {
        trialNumber = number;
    }

    @Override
    public void onInterval(IntervalReport interval) {
        String name = testName + interval.nameSuffix();
        int attempt = attemptCounts.merge(name, interval.isFirstOfTrial() ? 1 : 0, Integer::sum);
        offerLines(formatRow(name, attempt, interval));
    }

    private String formatRow(String name, int attempt, IntervalReport interval) {
        Instant trialStart = Instant.ofEpochMilli(interval.trialStartEpochMs());
        StringJoiner row = new StringJoiner(",", "", "\n")
                .add(formatName(name))
                .add(TIME_FORMAT.format(trialStart.plusNanos(interval.endNs())))
                .add(Decimals.formatFixed(interval.endNs() / 1e9, 6));
        COLUMNS.forEach(column -> row.add(formatCell(column, interval.values().getOrDefault(column, Double.NaN))));
        return row.add(Integer.toString(trialNumber))
                .add(Integer.toString(attempt))
                .add(trialStart.toString())
                .toString();
    }

    private static String formatCell(Column column, double value) {
        if (!Double.isFinite(value)) {
            return "";
        }
        return column.kind() == Column.Kind.COUNT
                ? Long.toString(Math.round(value))
                : Decimals.formatSignificant(value, 9);
    }

    /** Writes the header if the test had no interval. */
    @Override
    public void result(Result result) {
        attemptCounts.remove(result.name());
        offerLines("");
    }
}
