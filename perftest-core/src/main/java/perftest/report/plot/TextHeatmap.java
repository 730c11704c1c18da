package perftest.report.plot;

import static perftest.report.plot.TextFigure.alignRight;
import static perftest.report.plot.TextWrapper.COLUMNS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import perftest.report.table.BandwidthUnit;

/** Draws a heat map as a table of values, or where those do not fit, of shades. */
final class TextHeatmap {
    private static final String SHADES = "░▒▓█";

    private final Chart chart;
    private final AxisScale scale;
    private final int width;
    private final int labelWidth;

    TextHeatmap(Chart chart, BandwidthUnit unit, int width) {
        this.chart = chart;
        this.width = width;
        scale = AxisScale.createForY(chart, unit);
        labelWidth = getLabelWidth(chart, width);
    }

    /** Returns {@code chart} with few enough columns that each has a character. */
    static Chart fitToWidth(Chart chart, int width) {
        return Heatmaps.reduceSize(chart, width - getLabelWidth(chart, width) - 1);
    }

    private static int getLabelWidth(Chart chart, int width) {
        return (int) Math.min(
                width / 4.0,
                COLUMNS.getMaxWidth(
                        chart.series().stream().map(Series::getLabel).toList()));
    }

    List<String> draw() {
        List<String> columns = chart.x().categories();
        int availableWidth = (width - labelWidth - 1) / columns.size();
        int valueWidth = 1
                + (int) COLUMNS.getMaxWidth(
                        chart.streamPoints().map(scale.getUnit()::formatCell).toList());
        boolean showsValues = valueWidth <= availableWidth;
        int cellWidth = Math.min(availableWidth, Math.max(valueWidth, (int) COLUMNS.getMaxWidth(columns) + 1));
        List<String> lines = new ArrayList<>(COLUMNS.wrap(
                scale.getTitle() + "; rows: " + chart.seriesAxis() + "; columns: "
                        + chart.x().name(),
                width,
                3));
        lines.add(" ".repeat(labelWidth + 1) + formatHeading(cellWidth, showsValues));
        for (Series row : chart.series()) {
            String[] cells = new String[columns.size()];
            Arrays.fill(cells, " ".repeat(cellWidth));
            for (Point cell : row.points()) {
                cells[(int) cell.x()] = showsValues
                        ? alignRight(scale.getUnit().formatCell(cell), cellWidth)
                        : getShade(cell).repeat(cellWidth);
            }
            lines.add(alignRight(row.getLabel(), labelWidth) + " " + String.join("", cells));
        }
        if (!showsValues) {
            lines.addAll(TextFigure.layOutLegend(listShadeRanges(), width));
        }
        return lines;
    }

    /** Over shades, a label starts at its column and covers the following ones. */
    private String formatHeading(int cellWidth, boolean showsValues) {
        List<String> columns = chart.x().categories();
        StringBuilder heading = new StringBuilder();
        for (int column = 0; column < columns.size(); column++) {
            String label = COLUMNS.shorten(columns.get(column), showsValues ? cellWidth - 1 : width / 4.0);
            int padding = column * cellWidth - (int) COLUMNS.getWidth(heading.toString());
            if (showsValues) {
                heading.append(alignRight(label, cellWidth));
            } else if (padding >= 0 && column * cellWidth + COLUMNS.getWidth(label) < width - labelWidth) {
                heading.append(" ".repeat(padding)).append(label).append(' ');
            }
        }
        return heading.toString();
    }

    private String getShade(Point cell) {
        if (cell.mark() == Point.Mark.FAILED || cell.mark() == Point.Mark.OUTLIER) {
            return cell.mark().symbol;
        }
        return String.valueOf(SHADES.charAt(getShadeIndex(cell)));
    }

    private int getShadeIndex(Point cell) {
        return Math.min(SHADES.length() - 1, (int) (scale.getPosition(cell.y()) * SHADES.length()));
    }

    private List<String> listShadeRanges() {
        DisplayUnit unit = scale.getUnit();
        return IntStream.range(0, SHADES.length())
                .boxed()
                .<String>mapMulti((index, ranges) -> {
                    DoubleSummaryStatistics values = chart.streamPoints()
                            .filter(cell -> !Double.isNaN(cell.y()) && getShadeIndex(cell) == index)
                            .mapToDouble(Point::y)
                            .summaryStatistics();
                    if (values.getCount() > 0) {
                        ranges.accept(SHADES.charAt(index) + " " + unit.formatValue(values.getMin()) + " to "
                                + unit.formatValue(values.getMax()));
                    }
                })
                .toList();
    }
}
