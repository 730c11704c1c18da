package perftest.report.plot;

import static perftest.report.plot.TextFigure.alignRight;
import static perftest.report.plot.TextWrapper.COLUMNS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import perftest.report.plot.AxisScale.Tick;
import perftest.report.table.BandwidthUnit;

/** Draws a line chart on a grid of characters: a symbol for each series, joined by dots. */
final class TextLineChart {
    private static final int ROW_COUNT = 17;

    /** One for each of {@link Figure#MAX_SERIES_PER_PANEL}. */
    private static final String SYMBOLS = "●○■□▲△◆◇▼▽★☆+x#@";

    private static final char OVERLAP = '*';
    private static final char LINE = '·';
    private static final char BOUND = '╌';

    /** The columns to the right of the grid, for half of the last tick label. */
    private static final int RIGHT_MARGIN = 3;

    private final Chart chart;
    private final int width;
    private final AxisScale xScale;
    private final AxisScale yScale;
    private final List<Tick> yTicks;
    private final int labelWidth;
    private final int columnCount;
    private final char[][] grid;
    private boolean hasOverlap;

    TextLineChart(Chart chart, BandwidthUnit unit, int width) {
        this.chart = chart;
        this.width = width;
        xScale = AxisScale.createForX(chart, unit);
        yScale = AxisScale.createForY(chart, unit);
        yTicks = yScale.listTicks(ROW_COUNT - 1, _ -> 1.5);
        labelWidth = (int) Math.min(
                width / 3.0,
                COLUMNS.getMaxWidth(yTicks.stream().map(Tick::label).toList()));
        columnCount = width - labelWidth - 2 - RIGHT_MARGIN;
        // The extra column holds the mark of a point in the last one.
        grid = new char[ROW_COUNT][columnCount + 1];
        Arrays.stream(grid).forEach(row -> Arrays.fill(row, ' '));
    }

    List<String> draw() {
        chart.bounds().forEach(bound -> Arrays.fill(grid[getRow(bound.y())], 0, columnCount, BOUND));
        chart.series().forEach(series -> drawLine(series.points()));
        chart.streamPoints().filter(point -> point.error() > 0).forEach(this::drawErrorBar);
        chart.streamPoints()
                .filter(point -> !point.mark().symbol.isEmpty())
                .forEach(point -> grid[getRow(point.y())][getColumn(point) + 1] =
                        point.mark().symbol.charAt(0));
        List<String> legend = new ArrayList<>();
        for (int index = 0; index < chart.series().size(); index++) {
            char symbol = SYMBOLS.charAt(index);
            chart.series().get(index).points().forEach(point -> drawPoint(point, symbol));
            legend.add(symbol + " " + chart.series().get(index).getLabel());
        }
        if (hasOverlap) {
            legend.add(OVERLAP + " several series");
        }
        chart.bounds().forEach(bound -> legend.add(BOUND + " " + bound.label()));
        List<String> lines = new ArrayList<>(List.of(COLUMNS.shorten(yScale.getTitle(), width)));
        lines.addAll(formatRows());
        lines.addAll(formatBottomAxis());
        lines.addAll(TextFigure.layOutLegend(legend, width));
        return lines;
    }

    private void drawLine(List<Point> points) {
        for (int index = 1; index < points.size(); index++) {
            Point from = points.get(index - 1);
            Point to = points.get(index);
            int stepCount = to.mark() == Point.Mark.AFTER_GAP ? 0 : getColumn(to) - getColumn(from);
            double startPosition = yScale.getPosition(from.y());
            double slope = (yScale.getPosition(to.y()) - startPosition) / Math.max(1, stepCount);
            for (int step = 1; step < stepCount; step++) {
                grid[toRow(startPosition + step * slope)][getColumn(from) + step] = LINE;
            }
        }
    }

    /** An error of less than a row lies under the point's symbol. */
    private void drawErrorBar(Point point) {
        int top = getRow(point.getHigh());
        int bottom = getRow(point.getLow());
        boolean isCapped = yScale.getPosition(point.getLow()) > 0;
        for (int row = top; row <= bottom; row++) {
            grid[row][getColumn(point)] = row == top ? '┬' : row == bottom && isCapped ? '┴' : '│';
        }
    }

    private void drawPoint(Point point, char symbol) {
        char[] row = grid[getRow(point.y())];
        char previous = row[getColumn(point)];
        boolean overlaps = previous == OVERLAP || (previous != symbol && SYMBOLS.indexOf(previous) >= 0);
        row[getColumn(point)] = overlaps ? OVERLAP : symbol;
        hasOverlap |= overlaps;
    }

    private List<String> formatRows() {
        String[] labels = new String[ROW_COUNT];
        Arrays.fill(labels, "");
        yTicks.stream()
                .filter(tick -> !tick.label().isEmpty())
                .forEach(tick -> labels[toRow(tick.position())] = tick.label());
        List<String> lines = new ArrayList<>();
        for (int row = 0; row < ROW_COUNT; row++) {
            lines.add(alignRight(labels[row], labelWidth)
                    + (labels[row].isEmpty() ? " │" : " ┤")
                    + new String(grid[row]));
        }
        return lines;
    }

    private List<String> formatBottomAxis() {
        int left = labelWidth + 2;
        StringBuilder rule = new StringBuilder(" ".repeat(left - 1) + "└" + "─".repeat(columnCount));
        StringBuilder labels = new StringBuilder();
        for (Tick tick : xScale.listTicks(columnCount - 1, label -> label.length() + 1.5)) {
            int column = left + toColumn(tick.position());
            int start = Math.min(
                    column - tick.label().length() / 2, width - tick.label().length());
            if (!tick.label().isEmpty() && start > labels.length()) {
                rule.setCharAt(column, '┬');
                labels.append(" ".repeat(start - labels.length())).append(tick.label());
            }
        }
        String title = COLUMNS.shorten(xScale.getTitle(), columnCount);
        return List.of(
                rule.toString(),
                labels.toString(),
                alignRight(title, left + (columnCount + (int) COLUMNS.getWidth(title)) / 2));
    }

    private int getRow(double value) {
        return toRow(yScale.getPosition(value));
    }

    private int getColumn(Point point) {
        return toColumn(xScale.getPosition(point.x()));
    }

    private static int toRow(double position) {
        return (int) Math.round((1 - position) * (ROW_COUNT - 1));
    }

    private int toColumn(double position) {
        return (int) Math.round(position * (columnCount - 1));
    }
}
