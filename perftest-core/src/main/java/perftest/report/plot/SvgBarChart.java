package perftest.report.plot;

import static perftest.report.plot.SvgElement.formatNumber;
import static perftest.report.plot.SvgElement.formatPoint;
import static perftest.report.plot.SvgStyle.FONT;
import static perftest.report.plot.SvgStyle.LINE_HEIGHT;

import java.util.List;
import perftest.report.table.BandwidthUnit;

/** Draws a chart of horizontal bars, with the tests' names at the left and the values at the right. */
final class SvgBarChart {
    private static final double MAX_LABEL_SHARE = 0.38;
    private static final int MAX_LABEL_LINES = 3;
    private static final double CATEGORY_GAP = 10;
    private static final double TEXT_GAP = 8;

    private final Chart chart;
    private final AxisScale scale;
    private final List<List<String>> labels;
    private final double categoryHeight;
    private final SvgFrame frame;

    SvgBarChart(Chart chart, BandwidthUnit unit, double width) {
        this.chart = chart;
        scale = AxisScale.createForY(chart, unit);
        labels = chart.x().categories().stream()
                .map(label -> FONT.wrap(label, width * MAX_LABEL_SHARE, MAX_LABEL_LINES))
                .toList();
        int lineCount = labels.stream().mapToInt(List::size).max().orElse(1);
        categoryHeight = Math.max(lineCount, chart.series().size()) * LINE_HEIGHT + CATEGORY_GAP;
        double left = FONT.getMaxWidth(labels.stream().flatMap(List::stream).toList()) + TEXT_GAP;
        double valueWidth = FONT.getMaxWidth(
                chart.streamPoints().map(scale.getUnit()::formatMeasurement).toList());
        frame = new SvgFrame(
                left,
                width - left - Math.max(SvgFrame.RIGHT_MARGIN, valueWidth + TEXT_GAP),
                labels.size() * categoryHeight);
    }

    /** Returns the y below the chart. */
    double draw(SvgElement parent) {
        double bottom = frame.drawBottomAxis(parent, scale);
        for (int category = 0; category < labels.size(); category++) {
            List<String> lines = labels.get(category);
            for (int line = 0; line < lines.size(); line++) {
                parent.addText(frame.left() - TEXT_GAP, getY(category, line, lines.size()), "end", lines.get(line));
            }
        }
        List<SvgStyle> styles = SvgStyle.assignStyles(chart);
        for (int index = 0; index < styles.size(); index++) {
            SvgElement group = parent.addGroup("series");
            for (Point point : chart.series().get(index).points()) {
                drawBar(group, point, getY((int) point.x(), index, styles.size()), styles.get(index));
            }
        }
        for (Chart.Bound bound : chart.bounds()) {
            SvgLegend.drawBoundLine(parent, getX(bound.y()), 0, getX(bound.y()), frame.height());
        }
        frame.drawBorder(parent);
        return bottom;
    }

    private void drawBar(SvgElement group, Point point, double y, SvgStyle style) {
        style.drawBar(group, frame.left(), y, getX(point.y()) - frame.left());
        if (point.error() > 0) {
            double low = getX(point.getLow());
            double high = getX(point.getHigh());
            group.addPath(
                            "M" + formatPoint(low, y - 3) + "v6m0,-3H" + formatNumber(high) + "m0,-3v6",
                            SvgStyle.FOREGROUND)
                    .set("class", "error-bar");
        }
        group.addText(frame.getX(1) + TEXT_GAP, y, "start", scale.getUnit().formatMeasurement(point));
    }

    private double getX(double value) {
        return frame.getX(scale.getPosition(value));
    }

    /** Returns the centre of line {@code line} of {@code lineCount} that are centred in {@code category}. */
    private double getY(int category, int line, int lineCount) {
        return (category + 0.5) * categoryHeight + (line - (lineCount - 1) / 2.0) * LINE_HEIGHT;
    }
}
