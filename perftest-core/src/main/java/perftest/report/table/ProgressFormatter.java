package perftest.report.table;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import perftest.plan.FlowPlan;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.TrafficPattern;
import perftest.text.Decimals;
import perftest.text.Text;
import perftest.text.Units;

/** Formats the progress rows of one test under {@code --brief}, with the fields that apply and fit in 80 columns. */
final class ProgressFormatter {
    /** The fields that are omitted from a row that is too wide, in this order. */
    private static final List<Field> STREAM_OPTIONAL_FIELDS =
            List.of(Field.P50, Field.P99, Field.WINDOW, Field.ROUND_TRIP);

    private static final List<Field> LATENCY_OPTIONAL_FIELDS =
            List.of(Field.WINDOW, Field.ROUND_TRIP, Field.RETRANSMITS);

    private enum Field {
        TIME("time", 9),
        RATE("rate", 13),
        RETRANSMITS("retransmits", 12),
        WINDOW("window", 10),
        ROUND_TRIP("round trip", 11),
        P50("p50", 8),
        P99("p99", 8),
        MAX("max", 8),
        LOST("lost", 9);

        final String heading;
        final int width;

        Field(String heading, int width) {
            this.heading = heading;
            this.width = width;
        }
    }

    private final List<FlowPlan> flows;
    private final BandwidthUnit unit;
    private final Set<Field> fields = EnumSet.of(Field.TIME, Field.RATE, Field.P50, Field.P99, Field.MAX);

    /** @param flows the test's own flow is the first */
    ProgressFormatter(List<FlowPlan> flows, BandwidthUnit unit) {
        this.flows = flows;
        this.unit = unit;
        if (flows.stream().anyMatch(flow -> flow.transport().isTcp())) {
            fields.addAll(EnumSet.range(Field.RETRANSMITS, Field.ROUND_TRIP));
        }
        if (flows.stream().anyMatch(FlowPlan::isLossy)) {
            fields.add(Field.LOST);
        }
        int maxWidth = Text.WIDTH
                - flows.stream()
                        .mapToInt(flow -> formatLabel(flow.name()).length())
                        .max()
                        .orElse(0);
        for (Field field : isStream(flows.getFirst().name()) ? STREAM_OPTIONAL_FIELDS : LATENCY_OPTIONAL_FIELDS) {
            if (fields.stream().mapToInt(shown -> shown.width).sum() > maxWidth) {
                fields.remove(field);
            }
        }
    }

    String formatHeading() {
        return formatCells(field -> field.heading) + "\n";
    }

    String formatRow(String nameSuffix, Result.Period interval) {
        return formatCells(field -> formatCell(field, interval, isStream(nameSuffix))) + formatLabel(nameSuffix) + "\n";
    }

    private boolean isStream(String nameSuffix) {
        return flows.stream()
                .anyMatch(flow -> flow.name().equals(nameSuffix) && flow.pattern() == TrafficPattern.STREAM);
    }

    private static String formatLabel(String nameSuffix) {
        return nameSuffix.isEmpty() ? "" : "  " + nameSuffix.substring(1);
    }

    /** A cell that exceeds its width takes padding from the later ones. */
    private String formatCells(Function<Field, String> cellFormat) {
        StringBuilder row = new StringBuilder();
        int endColumn = 0;
        for (Field field : fields) {
            endColumn += field.width;
            row.append(Text.padLeft(" " + cellFormat.apply(field), endColumn - row.length()));
        }
        return row.toString();
    }

    private String formatCell(Field field, Result.Period interval, boolean isStream) {
        return switch (field) {
            case TIME -> Decimals.formatFixed(interval.endS(), 2) + " s";
            case RATE ->
                isStream
                        ? unit.format(interval.number(Column.BANDWIDTH_MBIT_S))
                        : Units.formatMessageRate(interval.number(Column.RATE_MSG_S));
            case RETRANSMITS -> RowFormatter.formatFixed(interval.number(Column.RETRANSMITS), 0);
            case WINDOW -> formatOrDash(interval.number(Column.CWND_BYTES), Units::formatSize);
            case ROUND_TRIP -> formatOrDash(interval.number(Column.TCP_RTT_US), Units::formatMicros);
            case P50 -> formatOrDash(interval.number(Column.P50_US), ProgressFormatter::formatLatency);
            case P99 -> formatOrDash(interval.number(Column.P99_US), ProgressFormatter::formatLatency);
            case MAX -> formatOrDash(interval.number(Column.MAX_US), ProgressFormatter::formatLatency);
            case LOST -> RowFormatter.formatFixed(interval.number(Column.LOST), 0);
        };
    }

    private static String formatLatency(double micros) {
        return micros < 1 ? Decimals.formatSignificant(1000 * micros, 3) + " ns" : Units.formatMicros(micros);
    }

    private static String formatOrDash(double value, DoubleFunction<String> format) {
        return Double.isNaN(value) ? "-" : format.apply(value);
    }
}
