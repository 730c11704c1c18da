package perftest.report.plot;

import static perftest.report.plot.TextWrapper.COLUMNS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import perftest.report.table.BandwidthUnit;

/** Draws a bar chart as a line for each bar: its label, the bar with its error, and its value. */
final class TextBarChart {
    private static final char BOUND = '╎';

    private record Bar(String label, Point point) {}

    private final Chart chart;
    private final AxisScale scale;
    private final int width;

    TextBarChart(Chart chart, BandwidthUnit unit, int width) {
        this.chart = chart;
        this.width = width;
        scale = AxisScale.createForY(chart, unit);
    }

    List<String> draw() {
        List<Bar> bars = chart.series().stream()
                .flatMap(series -> series.points().stream()
                        .map(point -> new Bar(
                                (chart.x().categories().get((int) point.x()) + " " + series.getLabel()).strip(),
                                point)))
                .sorted(Comparator.comparingDouble(bar -> bar.point().x()))
                .toList();
        List<String> values = bars.stream()
                .map(Bar::point)
                .map(scale.getUnit()::formatMeasurement)
                .toList();
        int valueWidth = (int) Math.min(width / 2.0, COLUMNS.getMaxWidth(values));
        int labelWidth = (int) Math.min(
                (width - valueWidth) / 2.0,
                COLUMNS.getMaxWidth(bars.stream().map(Bar::label).toList()));
        int barWidth = width - labelWidth - valueWidth - 3;
        List<String> lines = new ArrayList<>(List.of(COLUMNS.shorten(scale.getTitle(), width)));
        for (int index = 0; index < bars.size(); index++) {
            lines.add(TextFigure.alignRight(bars.get(index).label(), labelWidth) + " │"
                    + formatBar(bars.get(index).point(), barWidth) + " "
                    + COLUMNS.shorten(values.get(index), valueWidth));
        }
        lines.addAll(TextFigure.layOutLegend(
                chart.bounds().stream()
                        .map(bound -> BOUND + " " + bound.label())
                        .toList(),
                width));
        return lines;
    }

    private String formatBar(Point point, int barWidth) {
        int length = getLength(point.y(), barWidth);
        int errorLength = getLength(point.getHigh(), barWidth) - length;
        StringBuilder bar = new StringBuilder("█".repeat(length));
        bar.append(errorLength > 0 ? "─".repeat(errorLength - 1) + "┤" : "");
        bar.append(" ".repeat(barWidth - bar.length()));
        chart.bounds().forEach(bound -> bar.setCharAt(Math.max(0, getLength(bound.y(), barWidth) - 1), BOUND));
        return bar.toString();
    }

    private int getLength(double value, int barWidth) {
        return (int) Math.round(scale.getPosition(value) * barWidth);
    }
}
