package perftest.report.plot;

/**
 * A measured value.
 *
 * @param row the index of the result in the report, or {@link #NO_ROW}
 * @param error the half-width of the 95% confidence interval of {@code y}; NaN if it was not measured
 * @param note a caveat on the value; may be empty
 */
public record Point(double x, double y, int row, double error, Mark mark, String note) {
    public static final int NO_ROW = -1;

    public enum Mark {
        NONE("", ""),
        MISSED("‡", "The test missed its target rate; in a sweep of rates, it is drawn at the rate that it reached."),
        DISTURBED("†", "The result is disturbed or partial, and not comparable."),
        /** The result has a warning, or missed a bound. */
        WARNING("", ""),
        OUTLIER("!", "The pair is an outlier."),
        /** In a heat map, where {@code y} is then NaN. */
        FAILED("×", "The test failed."),
        /** The interval before this one has no value, so no line leads to this point. */
        AFTER_GAP("", "");

        /** What a figure shows beside the point; empty if nothing. */
        final String symbol;

        final String description;

        Mark(String symbol, String description) {
            this.symbol = symbol;
            this.description = description;
        }
    }

    static Point of(double x, double y) {
        return new Point(x, y, NO_ROW, Double.NaN, Mark.NONE, "");
    }

    Point withX(double replacement) {
        return new Point(replacement, y, row, error, mark, note);
    }

    double getLow() {
        return Double.isNaN(error) ? y : y - error;
    }

    double getHigh() {
        return Double.isNaN(error) ? y : y + error;
    }
}
