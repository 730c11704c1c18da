package perftest.report.plot;

import static perftest.report.plot.SvgElement.formatNumber;
import static perftest.report.plot.SvgElement.formatPoint;

import java.util.List;
import perftest.report.plot.AxisScale.Tick;
import perftest.report.table.BandwidthUnit;

/** Draws a chart of lines with markers and error bars. */
final class SvgLineChart {
    private static final double HEIGHT = 240;
    private static final double MIN_TICK_DISTANCE = 26;
    private static final double CAP_WIDTH = 6;

    /** A series with more points than this has a marker on only some of them. */
    private static final int MAX_MARKERS = 40;

    private final Chart chart;
    private final AxisScale xScale;
    private final AxisScale yScale;
    private final List<Tick> yTicks;
    private final SvgFrame frame;

    SvgLineChart(Chart chart, BandwidthUnit unit, double width) {
        this.chart = chart;
        xScale = AxisScale.createForX(chart, unit);
        yScale = AxisScale.createForY(chart, unit);
        yTicks = yScale.listTicks(HEIGHT, _ -> MIN_TICK_DISTANCE);
        double left = SvgFrame.getLeftMargin(yTicks.stream().map(Tick::label).toList());
        frame = new SvgFrame(left, width - left - SvgFrame.RIGHT_MARGIN, HEIGHT);
    }

    /** Returns the y below the chart. */
    double draw(SvgElement parent) {
        frame.drawLeftAxis(parent, yTicks, yScale.getTitle());
        double bottom = frame.drawBottomAxis(parent, xScale);
        frame.drawBorder(parent);
        for (Chart.Bound bound : chart.bounds()) {
            SvgLegend.drawBoundLine(parent, frame.getX(0), getY(bound.y()), frame.getX(1), getY(bound.y()));
        }
        List<SvgStyle> styles = SvgStyle.assignStyles(chart);
        for (int index = 0; index < styles.size(); index++) {
            drawSeries(parent.addGroup("series"), chart.series().get(index), styles.get(index));
        }
        return bottom;
    }

    private void drawSeries(SvgElement group, Series series, SvgStyle style) {
        group.add("title").setText(series.getLabel());
        List<Point> points = series.points();
        StringBuilder path = new StringBuilder();
        for (Point point : points) {
            path.append(path.isEmpty() || point.mark() == Point.Mark.AFTER_GAP ? 'M' : 'L')
                    .append(formatPoint(getX(point), getY(point.y())));
        }
        style.drawLine(group, path.toString());
        int markerStride = points.size() > MAX_MARKERS ? Math.ceilDiv(points.size(), MAX_MARKERS / 2) : 1;
        for (int index = 0; index < points.size(); index++) {
            Point point = points.get(index);
            if (point.error() > 0) {
                drawErrorBar(group, point, style);
            }
            if (index % markerStride == 0 || point.mark() != Point.Mark.NONE) {
                style.drawMarker(group, getX(point), getY(point.y())).set("class", "point");
            }
            if (!point.mark().symbol.isEmpty()) {
                group.addText(getX(point) + 4, getY(point.y()) - 8, "start", point.mark().symbol)
                        .set("font-size", 10);
            }
        }
    }

    /** An end that lies outside the axis has no cap. */
    private void drawErrorBar(SvgElement group, Point point, SvgStyle style) {
        double x = getX(point);
        StringBuilder path = new StringBuilder(
                "M" + formatPoint(x, getY(point.getLow())) + "V" + formatNumber(getY(point.getHigh())));
        for (double end : new double[] {point.getLow(), point.getHigh()}) {
            if (yScale.getPosition(end) > 0) {
                path.append("M" + formatPoint(x - CAP_WIDTH / 2, getY(end)) + "h" + formatNumber(CAP_WIDTH));
            }
        }
        group.addPath(path.toString(), style.getColor()).set("class", "error-bar");
    }

    private double getX(Point point) {
        return frame.getX(xScale.getPosition(point.x()));
    }

    private double getY(double value) {
        return frame.getY(yScale.getPosition(value));
    }
}
