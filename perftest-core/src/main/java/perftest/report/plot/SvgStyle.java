package perftest.report.plot;

import java.util.List;

/**
 * How a series looks. The marker and the dashes identify it without its colour.
 *
 * @param testIndex selects the colour and the marker
 * @param statisticIndex selects the dashes; only the first statistic has filled markers
 */
record SvgStyle(int testIndex, int statisticIndex) {
    static final double FONT_SIZE = 13;
    static final double LINE_HEIGHT = 17;
    static final TextWrapper FONT = TextWrapper.forFontSize(FONT_SIZE);

    static final String FOREGROUND = "#000000";
    static final String BACKGROUND = "#ffffff";
    static final String MUTED = "#555555";
    static final String GRID = "#e0e0e0";

    /** Okabe and Ito's palette for colour-blind readers, with a dark red in place of its yellow. */
    private static final List<String> COLORS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9", "#882255");

    /** A circle, a square, a diamond, four triangles and an hourglass, around the origin. */
    private static final List<String> MARKERS = List.of(
            "M-3.4,0a3.4,3.4 0 1 0 6.8,0a3.4,3.4 0 1 0 -6.8,0Z",
            "M-3,-3H3V3H-3Z",
            "M0,-4.2L4,3H-4Z",
            "M0,-4.4L4,0L0,4.4L-4,0Z",
            "M0,4.2L4,-3H-4Z",
            "M-3.4,-3.6H3.4L-3.4,3.6H3.4Z",
            "M4.2,0L-3,4V-4Z",
            "M-4.2,0L3,4V-4Z");

    private static final List<String> DASHES =
            List.of("none", "6 3", "1.5 2.5", "8 3 2 3", "3 3", "12 3", "8 3 2 3 2 3", "2 6");

    /** Returns the style of each series of {@code chart}. The statistics of a sole test differ in colour too. */
    static List<SvgStyle> assignStyles(Chart chart) {
        List<String> tests =
                chart.series().stream().map(Series::getTestLabel).distinct().toList();
        List<String> statistics =
                chart.series().stream().map(Series::statistic).distinct().toList();
        return chart.series().stream()
                .map(series -> {
                    int statisticIndex = statistics.indexOf(series.statistic());
                    return new SvgStyle(
                            tests.size() == 1 ? statisticIndex : tests.indexOf(series.getTestLabel()), statisticIndex);
                })
                .toList();
    }

    String getColor() {
        return COLORS.get(testIndex);
    }

    void drawLine(SvgElement parent, String pathData) {
        parent.addPath(pathData, getColor())
                .set("stroke-width", 1.6)
                .set("stroke-linejoin", "round")
                .set("stroke-dasharray", DASHES.get(statisticIndex));
    }

    SvgElement drawMarker(SvgElement parent, double x, double y) {
        return parent.addPath(MARKERS.get(testIndex), getColor())
                .set("fill", statisticIndex == 0 ? getColor() : BACKGROUND)
                .set("stroke-width", 1.2)
                .translate(x, y);
    }

    /** Draws a bar that ends in the marker. */
    void drawBar(SvgElement parent, double x, double centerY, double length) {
        parent.addRectangle(x, centerY - 6, length, 12, getColor())
                .set("fill-opacity", statisticIndex == 0 ? 0.45 : 0.12)
                .set("stroke", getColor())
                .set("stroke-dasharray", DASHES.get(statisticIndex));
        drawMarker(parent, x + length, centerY);
    }
}
