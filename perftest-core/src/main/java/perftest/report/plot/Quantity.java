package perftest.report.plot;

import java.util.List;
import perftest.report.plot.Axis.Scale;
import perftest.report.plot.Axis.Unit;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.LatencyKind;
import perftest.text.Names;

/** What a chart's y axis measures. Values with different definitions never share a chart. */
enum Quantity {
    ONE_WAY_LATENCY("Latency", "one-way latency", Unit.MICROSECONDS, "One way: half of each round trip."),
    ROUND_TRIP("Latency", "round trip", Unit.MICROSECONDS, "Whole round trips."),
    PACED_ROUND_TRIP("Latency", "round trip", Unit.MICROSECONDS, "Round trips, from when each request was due."),
    BANDWIDTH("Bandwidth", "bandwidth", Unit.MIB_S, "Payload received."),
    DEVICE_BANDWIDTH(
            "Bandwidth",
            "bandwidth",
            Unit.MIB_S,
            "Timed by the device. DEVICEMEM counts each byte twice: read and written."),
    RATE("Rate", "message rate", Unit.MSG_S, "Completed operations."),
    LOSS("Loss", "loss", Unit.PERCENT, "Messages that were sent and not received.");

    final String title;
    final String hint;
    private final String axisName;
    private final Unit unit;

    Quantity(String title, String axisName, Unit unit, String hint) {
        this.title = title;
        this.axisName = axisName;
        this.unit = unit;
        this.hint = hint;
    }

    /** Returns the quantity by which {@code result} is judged. */
    static Quantity of(Result result) {
        String kind = result.text(Column.LATENCY_KIND);
        if (kind.equals(Names.of(LatencyKind.HALF_RTT))) {
            return ONE_WAY_LATENCY;
        } else if (kind.equals(Names.of(LatencyKind.RTT))) {
            return result.has(Column.TARGET_RATE_MSG_S) ? PACED_ROUND_TRIP : ROUND_TRIP;
        } else if (kind.equals(Names.of(LatencyKind.DEVICE))) {
            return DEVICE_BANDWIDTH;
        }
        return result.text(Column.TRIAL_METRIC).equals(Column.RATE_MSG_S.key()) ? RATE : BANDWIDTH;
    }

    boolean isLatency() {
        return unit == Unit.MICROSECONDS;
    }

    Axis getAxis(Scale scale) {
        return Axis.of(axisName, unit, scale);
    }

    /** Returns the columns that are always drawn, a series for each. */
    List<Column> listColumns() {
        return switch (this) {
            case ONE_WAY_LATENCY, ROUND_TRIP, PACED_ROUND_TRIP -> List.of(Column.P50_US, Column.P99_US);
            case BANDWIDTH, DEVICE_BANDWIDTH -> List.of(Column.BANDWIDTH_MIB_S);
            case RATE -> List.of(Column.RATE_MSG_S);
            case LOSS -> List.of(Column.LOST_PERCENT);
        };
    }

    /** Returns the name of the latency statistic in {@code column}, or an empty string if it holds none. */
    static String getStatistic(Column column) {
        return switch (column) {
            case MEAN_US, MIN_US, P50_US, P90_US, P99_US, P99_9_US, P99_99_US, MAX_US ->
                column.key().replace("_us", "").replace('_', '.');
            default -> "";
        };
    }
}
