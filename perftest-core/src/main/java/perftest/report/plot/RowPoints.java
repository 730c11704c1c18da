package perftest.report.plot;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.text.Decimals;
import perftest.text.Units;

/** Converts a column of result rows to points, with their errors, marks and notes. */
final class RowPoints {
    private RowPoints() {}

    /** Returns a point for each of {@code rows} that measured {@code column}, in ascending order of x. */
    static List<Point> createPoints(List<Row> rows, ToDoubleFunction<Row> getX, Column column) {
        return rows.stream()
                .filter(row -> row.result().has(column))
                .map(row -> createPoint(row, getX.applyAsDouble(row), column))
                .sorted(Comparator.comparingDouble(Point::x))
                .toList();
    }

    static Point createPoint(Row row, double x, Column column) {
        Result result = row.result();
        return new Point(
                x, result.number(column), row.index(), getError(result, column), getMark(row), formatNote(row, column));
    }

    private static double getError(Result result, Column column) {
        String metric = result.text(Column.TRIAL_METRIC);
        if (metric.equals(column.key())) {
            return result.number(Column.TRIAL_CI95);
        }
        return switch (column) {
            case P50_US -> result.number(Column.P50_CI95_US);
            case P99_US -> result.number(Column.P99_CI95_US);
            // The rate is proportional to the bandwidth, and so is its error.
            case RATE_MSG_S ->
                metric.equals(Column.BANDWIDTH_MIB_S.key())
                        ? result.number(Column.TRIAL_CI95)
                                * result.number(column)
                                / result.number(Column.BANDWIDTH_MIB_S)
                        : Double.NaN;
            default -> Double.NaN;
        };
    }

    private static Point.Mark getMark(Row row) {
        Result result = row.result();
        if (row.getAchievedShare() < 1) {
            return Point.Mark.MISSED;
        } else if (result.isPartial() || result.has(Column.DISTURBED)) {
            return Point.Mark.DISTURBED;
        }
        return result.has(Column.NOTES) || result.has(Column.MISSED) ? Point.Mark.WARNING : Point.Mark.NONE;
    }

    private static String formatNote(Row row, Column column) {
        Result result = row.result();
        List<String> parts = new ArrayList<>();
        if (column == Column.P50_US && result.has(Column.MEAN_US)) {
            double error = getError(result, Column.MEAN_US);
            parts.add("mean " + Units.formatMicros(result.number(Column.MEAN_US))
                    + (Double.isNaN(error) ? "" : " ± " + Units.formatMicros(error)));
        }
        if (result.number(Column.LOST_PERCENT) > 0 && column != Column.LOST_PERCENT) {
            parts.add(Decimals.formatSignificant(result.number(Column.LOST_PERCENT), 3) + "% lost");
        }
        if (result.text(Column.CACHED).equals("yes")) {
            parts.add("from cache");
        }
        if (result.isPartial()) {
            parts.add("partial");
        }
        if (result.has(Column.DISTURBED)) {
            parts.add("disturbed (" + result.text(Column.DISTURBED) + ")");
        }
        if (row.getAchievedShare() < 1) {
            double target = result.number(Column.TARGET_RATE_MSG_S);
            parts.add("reached " + Units.formatMessageRate(target * row.getAchievedShare()) + " of "
                    + Units.formatMessageRate(target));
        } else if (result.has(Column.NOTES)) {
            parts.add("see its warning");
        }
        if (result.has(Column.MISSED)) {
            parts.add("misses " + result.text(Column.MISSED));
        }
        return String.join(", ", parts);
    }
}
