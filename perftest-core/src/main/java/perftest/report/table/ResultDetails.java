package perftest.report.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import perftest.measure.Fact;
import perftest.report.MachineDescription;
import perftest.result.CounterColumns;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.LatencyKind;
import perftest.spec.Side;
import perftest.text.Bitrates;
import perftest.text.Decimals;
import perftest.text.Names;
import perftest.text.Text;
import perftest.text.Units;

/** Formats the detail lines that follow a result's table row. */
public final class ResultDetails {
    private static final List<Column> PERCENTILES = List.of(
            Column.MIN_US,
            Column.P50_US,
            Column.P90_US,
            Column.P99_US,
            Column.P99_9_US,
            Column.P99_99_US,
            Column.MAX_US);

    private ResultDetails() {}

    /** @param extra whether to add what {@code -X} shows */
    public static List<String> formatLines(Result result, boolean extra, BandwidthUnit unit) {
        List<String> lines = new ArrayList<>();
        if (extra) {
            lines.addAll(formatExtraLines(result));
        }
        describeMarks(result).ifPresent(lines::add);
        if (result.has(Column.REORDERED)) {
            lines.add("datagrams: " + formatColumns(result, Column.SENT, Column.RECEIVED, Column.LOST) + " ("
                    + formatLossPercent(result) + "), "
                    + formatColumns(
                            result,
                            Column.REORDERED,
                            Column.DUPLICATED,
                            Column.LONGEST_GAP_US,
                            Column.RECEIVER_DROPS,
                            Column.JITTER_US));
        }

        if (result.has(Column.TARGET_RATE_MSG_S)) {
            lines.add("rate: " + formatNumber(result, Column.RATE_MSG_S) + " msg/s achieved, target "
                    + Decimals.formatSignificant(result.number(Column.TARGET_RATE_MSG_S), 7)
                    + (isStream(result)
                            ? "; " + Bitrates.format(result.number(Column.BANDWIDTH_MIB_S) * Units.MIB * Byte.SIZE)
                                    + " of payload"
                            : "; latencies are whole round trips"));
        }
        if (result.has(Column.REPLY_SIZE) && !result.has(Column.TARGET_RATE_MSG_S)) {
            lines.add("replies of " + result.text(Column.REPLY_SIZE)
                    + " bytes: latencies are whole round trips, and bandwidth counts both directions");
        }
        if (result.has(Column.CONNECTION_MIN_PERCENT)) {
            lines.add(result.text(Column.CONNECTIONS) + " connections: each had " + formatConnectionShares(result)
                    + (isStream(result) || result.has(Column.REPLY_SIZE) || result.has(Column.TARGET_RATE_MSG_S)
                            ? ""
                            : "; latencies are whole round trips"));
        }
        if (result.has(Column.TLS)) {
            lines.add("tls: " + result.text(Column.TLS));
        }
        if (result.has(Column.DEVICE)) {
            lines.add("per event: bandwidth " + formatNumber(result, Column.BANDWIDTH_MEAN_MIB_S) + " MiB/s, stddev "
                    + formatNumber(result, Column.BANDWIDTH_STDDEV_MIB_S) + "; gap "
                    + formatNumber(result, Column.GAP_MEAN_US)
                    + " us, stddev "
                    + formatNumber(result, Column.GAP_STDDEV_US) + "; device timer "
                    + formatNumber(result, Column.DEVICE_ELAPSED_S)
                    + " s");
        }
        if (result.has(Column.TRIAL_MEAN)) {
            lines.add(formatTrials(result, unit));
        }
        if (result.has(Column.P50_CI95_US) && result.has(Column.P99_CI95_US)) {
            lines.add("percentiles: p50 " + formatWithError(result, Column.P50_US, Column.P50_CI95_US) + ", p99 "
                    + formatWithError(result, Column.P99_US, Column.P99_CI95_US) + " (95%)");
        }
        for (Side side : Side.values()) {
            if (result.has(side == Side.CLIENT ? Column.CLIENT_CPU_NS : Column.SERVER_CPU_NS)) {
                lines.add(Names.of(side) + " per message: "
                        + CounterColumns.ALL.stream()
                                .map(counter -> Names.of(counter.metric()) + " "
                                        + formatNumber(result, counter.getColumn(side)))
                                .collect(Collectors.joining(", ")));
            }
        }
        if (result.has(Column.JVM)) {
            lines.add("jvm: " + result.text(Column.JVM));
        }
        return lines;
    }

    /** Returns the "partial" and "disturbed" marks, which make a row incomparable with others, or empty. */
    static Optional<String> describeMarks(Result result) {
        return Stream.of(
                        result.isPartial() ? "partial" : "",
                        result.has(Column.DISTURBED) ? "disturbed: " + result.text(Column.DISTURBED) : "")
                .filter(mark -> !mark.isEmpty())
                .reduce((one, other) -> one + ", " + other);
    }

    private static List<String> formatExtraLines(Result result) {
        String percentiles = result.text(Column.LATENCY_KIND) + " (usec)"
                + (result.number(Column.MESSAGES_PER_SAMPLE) > 1
                        ? ", in means of up to " + result.text(Column.MESSAGES_PER_SAMPLE) + " messages: "
                        : ": ")
                + PERCENTILES.stream()
                        .map(column -> column.key().replace("_us", "").replace('_', '.') + " "
                                + RowFormatter.formatFixed(result.number(column), 3))
                        .collect(Collectors.joining(", "));
        String state = formatColumns(
                result,
                Column.TCP_RTT_US,
                Column.TCP_MIN_RTT_US,
                Column.CWND_BYTES,
                Column.RETRANSMIT_PERCENT,
                Column.PATH_MTU,
                Column.CLIENT_CPU_PERCENT,
                Column.SERVER_CPU_PERCENT);
        return Stream.of(
                        formatConfiguration(result),
                        formatInterfaces(result),
                        percentiles,
                        state,
                        result.describeLimit())
                .filter(line -> !line.isEmpty())
                .toList();
    }

    /** Returns an empty string for loopback, which has no hardware. */
    private static String formatInterfaces(Result result) {
        return Stream.of(Side.values())
                .flatMap(side -> MachineDescription.describeInterface(result, side)
                        .filter(text -> !text.equals("lo"))
                        .map(text -> Names.of(side) + " interface " + text)
                        .stream())
                .collect(Collectors.joining(", "));
    }

    /** Returns the verdict line, or empty if the result has no bounds. */
    static Optional<String> formatVerdict(Result result) {
        String line = result.has(Column.MISSED)
                ? "FAIL: " + String.join("; ", result.describeMissedBounds())
                : "pass: every bound is met";
        return result.has(Column.VERDICT) ? Optional.of(line) : Optional.empty();
    }

    public static boolean isStream(Result result) {
        return result.text(Column.LATENCY_KIND).equals(Names.of(LatencyKind.SEND_OVERHEAD));
    }

    static String formatConnectionShares(Result result) {
        return Decimals.formatFixed(result.number(Column.CONNECTION_MIN_PERCENT), 0) + "% to "
                + Decimals.formatFixed(result.number(Column.CONNECTION_MAX_PERCENT), 0) + "% of an even share";
    }

    static String formatLossPercent(Result result) {
        return (result.has(Column.LOST_PERCENT)
                        ? Decimals.formatSignificant(result.number(Column.LOST_PERCENT), 3)
                        : "-")
                + "%";
    }

    private static String formatConfiguration(Result result) {
        String line = formatColumns(
                        result,
                        Column.TEST,
                        Column.TRANSPORT,
                        Column.IO,
                        Column.INTERFACE,
                        Column.DEVICE,
                        Column.PROTOCOL)
                + (result.text(Column.CACHED).equals("yes") ? " (served from cache), " : ", ")
                + formatColumns(
                        result,
                        Column.DIRECTION,
                        Column.CLIENT_HOST,
                        Column.SERVER_HOST,
                        Column.SIZE,
                        Column.SIZE_MIX,
                        Column.REPLY_SIZE,
                        Column.BUFFERS,
                        Column.WINDOW,
                        Column.THREADS,
                        Column.WAIT,
                        Column.TIMING,
                        Column.RETRANSMITS);
        for (String fact : List.of("sndbuf", "rcvbuf", "congestion", "nagle", "gso")) {
            String value = result.facts().get("client_" + fact);
            line += value == null ? "" : ", " + fact + " " + value;
        }
        for (Side side : Side.values()) {
            String cpus = result.facts().getOrDefault(Fact.PINNED.getKey(side), "no");
            line += cpus.equals("no") ? "" : ", " + Names.of(side) + " on CPU " + cpus;
        }
        return Text.toPrintable(line);
    }

    private static String formatTrials(Result result, BandwidthUnit unit) {
        Column metric = Column.parseNumeric(result.text(Column.TRIAL_METRIC));
        Function<Column, String> formatter = column -> result.has(column)
                ? Decimals.formatSignificant(
                        unit.convert(metric, result.number(column)), column == Column.TRIAL_CI95 ? 2 : 5)
                : "-";
        String error = result.has(Column.TRIAL_CI95) ? " ± " + formatter.apply(Column.TRIAL_CI95) : "";
        return result.text(Column.TRIALS) + " trials: " + formatter.apply(Column.TRIAL_MEAN) + error + " "
                + unit.getSymbol(metric) + (error.isEmpty() ? "" : " (95%)") + "; min "
                + formatter.apply(Column.TRIAL_MIN)
                + ", median " + formatter.apply(Column.TRIAL_MEDIAN) + ", max " + formatter.apply(Column.TRIAL_MAX)
                + ", stddev " + formatter.apply(Column.TRIAL_STDDEV) + ", MAD " + formatter.apply(Column.TRIAL_MAD);
    }

    private static String formatWithError(Result result, Column value, Column error) {
        return formatNumber(result, value) + " ± " + Decimals.formatSignificant(result.number(error), 2) + " "
                + value.unit();
    }

    private static String formatColumns(Result result, Column... columns) {
        return Arrays.stream(columns)
                .filter(result::has)
                .map(column -> column.key() + " "
                        + (column.kind() == Column.Kind.DECIMAL ? formatNumber(result, column) : result.text(column)))
                .collect(Collectors.joining(", "));
    }

    private static String formatNumber(Result result, Column column) {
        return result.has(column) ? Decimals.formatSignificant(result.number(column), 5) : "-";
    }
}
