package perftest.report.plot;

import static perftest.report.plot.SvgStyle.FONT;
import static perftest.report.plot.SvgStyle.LINE_HEIGHT;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import perftest.report.table.BandwidthUnit;

/** Draws a heat map above its colour scale. A cell shows its value where that fits. */
final class SvgHeatmap {
    /** Samples of viridis from light to dark. Its lightness is monotonic, so it survives greyscale. */
    private static final int[] COLORS = {0xfde725, 0x5ec962, 0x21918c, 0x3b528b, 0x440154};

    private static final int SCALE_STEP_COUNT = 48;
    private static final double SCALE_HEIGHT = 10;
    private static final double MAX_CELL_HEIGHT = 40;
    private static final double MAX_LABEL_WIDTH = 130;
    private static final double LABEL_GAP = 6;
    private static final double VALUE_FONT_SIZE = 11;
    private static final TextWrapper VALUE_FONT = TextWrapper.forFontSize(VALUE_FONT_SIZE);

    private final Chart chart;
    private final AxisScale scale;
    private final List<String> rowLabels;
    private final List<String> columnLabels;
    private final double cellWidth;
    private final double cellHeight;
    private final SvgFrame frame;

    SvgHeatmap(Chart chart, BandwidthUnit unit, double width) {
        this.chart = chart;
        scale = AxisScale.createForY(chart, unit);
        rowLabels = shortenLabels(chart.series().stream().map(Series::getLabel).toList());
        columnLabels = shortenLabels(chart.x().categories());
        double left = SvgFrame.getLeftMargin(rowLabels);
        double frameWidth = width - left - SvgFrame.RIGHT_MARGIN;
        cellWidth = frameWidth / columnLabels.size();
        cellHeight = Math.min(MAX_CELL_HEIGHT, frameWidth / rowLabels.size());
        frame = new SvgFrame(left, frameWidth, cellHeight * rowLabels.size());
    }

    private static List<String> shortenLabels(List<String> labels) {
        return labels.stream()
                .map(label -> FONT.shorten(label, MAX_LABEL_WIDTH))
                .toList();
    }

    /** Returns the y below the chart. */
    double draw(SvgElement parent) {
        boolean valuesFit = cellHeight >= VALUE_FONT_SIZE + 2
                && chart.streamPoints()
                        .allMatch(cell -> VALUE_FONT.getWidth(scale.getUnit().formatCell(cell)) <= cellWidth);
        for (int row = 0; row < rowLabels.size(); row++) {
            SvgElement group = parent.addGroup("series");
            for (Point cell : chart.series().get(row).points()) {
                drawCell(group, cell, row, valuesFit);
            }
            if (row % Math.ceil(SvgStyle.FONT_SIZE / cellHeight) == 0) {
                parent.addText(frame.left() - LABEL_GAP, (row + 0.5) * cellHeight, "end", rowLabels.get(row));
            }
        }
        frame.drawBorder(parent);
        parent.addVerticalText(LINE_HEIGHT / 2, frame.height() / 2, "middle", chart.seriesAxis());
        double top = drawColumnLabels(parent);
        parent.addText(
                frame.getX(0.5), top + LINE_HEIGHT / 2, "middle", chart.x().name());
        top += LINE_HEIGHT * 1.5;
        return top + drawColorScale(parent.addGroup("legend").translate(0, top));
    }

    private void drawCell(SvgElement group, Point cell, int row, boolean showsValue) {
        double x = frame.left() + cell.x() * cellWidth;
        boolean isFailed = cell.mark() == Point.Mark.FAILED;
        double position = isFailed ? 0 : scale.getPosition(cell.y());
        group.addRectangle(x, row * cellHeight, cellWidth, cellHeight, isFailed ? SvgStyle.GRID : getColor(position))
                .set("shape-rendering", "crispEdges");
        String text = showsValue ? scale.getUnit().formatCell(cell) : cell.mark().symbol;
        if (!text.isEmpty()) {
            double fontSize = Math.min(VALUE_FONT_SIZE, 1.2 * cellHeight);
            group.addText(
                            x + cellWidth / 2,
                            (row + 0.5) * cellHeight - 0.35 * (SvgStyle.FONT_SIZE - fontSize),
                            "middle",
                            text)
                    .set("font-size", fontSize)
                    .set("fill", position > 0.5 ? SvgStyle.BACKGROUND : SvgStyle.FOREGROUND);
        }
    }

    /** Labels that are wider than a cell are vertical. Returns the y below them. */
    private double drawColumnLabels(SvgElement parent) {
        double labelWidth = FONT.getMaxWidth(columnLabels);
        boolean isVertical = labelWidth + 2 > cellWidth;
        double top = frame.height() + LABEL_GAP;
        int stride = isVertical ? (int) Math.ceil(SvgStyle.FONT_SIZE / cellWidth) : 1;
        for (int column = 0; column < columnLabels.size(); column += stride) {
            double x = frame.left() + (column + 0.5) * cellWidth;
            if (isVertical) {
                parent.addVerticalText(x, top, "end", columnLabels.get(column));
            } else {
                parent.addText(x, top + LABEL_GAP, "middle", columnLabels.get(column));
            }
        }
        return top + (isVertical ? labelWidth : LINE_HEIGHT);
    }

    /** Returns the scale's height. */
    private double drawColorScale(SvgElement legend) {
        SvgFrame bar = new SvgFrame(frame.left(), frame.width(), SCALE_HEIGHT);
        double bottom = bar.drawBottomAxis(legend, scale);
        for (int step = 0; step < SCALE_STEP_COUNT; step++) {
            double position = (double) step / SCALE_STEP_COUNT;
            legend.addRectangle(
                    bar.getX(position),
                    0,
                    bar.width() * (1 - position),
                    SCALE_HEIGHT,
                    getColor(position + 0.5 / SCALE_STEP_COUNT));
        }
        bar.drawBorder(legend);
        return bottom;
    }

    private static String getColor(double position) {
        double scaled = position * (COLORS.length - 1);
        int index = Math.min((int) scaled, COLORS.length - 2);
        int rgb = IntStream.of(16, 8, 0)
                .map(shift -> {
                    int from = (COLORS[index] >> shift) & 0xff;
                    int to = (COLORS[index + 1] >> shift) & 0xff;
                    return (int) Math.round(from + (to - from) * (scaled - index)) << shift;
                })
                .sum();
        return "#" + HexFormat.of().toHexDigits(rgb, 6);
    }
}
