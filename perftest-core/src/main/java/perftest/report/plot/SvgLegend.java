package perftest.report.plot;

import static perftest.report.plot.SvgStyle.FONT;
import static perftest.report.plot.SvgStyle.LINE_HEIGHT;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Draws a legend in columns below a chart, where it covers no data. */
final class SvgLegend {
    private static final double SAMPLE_WIDTH = 30;
    private static final double TEXT_OFFSET = SAMPLE_WIDTH + 9;
    private static final double COLUMN_GAP = 14;
    private static final int MAX_LABEL_LINES = 3;

    /** Bounds with more entries than this would crowd out the series; their lines are still drawn. */
    private static final int MAX_BOUND_ENTRIES = 8;

    /** @param drawSample draws the sample at the origin */
    private record Entry(List<String> lines, Consumer<SvgElement> drawSample) {}

    private SvgLegend() {}

    /** Returns the y below the legend. */
    static double draw(SvgElement parent, Chart chart, double top, double width) {
        List<Entry> entries = listEntries(chart, width - TEXT_OFFSET);
        double columnWidth = TEXT_OFFSET
                + COLUMN_GAP
                + FONT.getMaxWidth(entries.stream()
                        .flatMap(entry -> entry.lines().stream())
                        .toList());
        int fittingCount = Math.clamp((long) ((width + COLUMN_GAP) / columnWidth), 1, Math.max(1, entries.size()));
        // A row holds whole tests where it can.
        int statisticCount =
                (int) chart.series().stream().map(Series::statistic).distinct().count();
        int columnCount = fittingCount < statisticCount || fittingCount == entries.size()
                ? fittingCount
                : fittingCount - fittingCount % statisticCount;
        SvgElement legend = parent.addGroup("legend");
        double y = top + 6;
        for (List<Entry> row : Groups.partition(entries, columnCount)) {
            double x = (width + COLUMN_GAP - columnCount * columnWidth) / 2;
            for (Entry entry : row) {
                entry.drawSample().accept(legend.add("g").translate(x, y + LINE_HEIGHT / 2));
                for (int line = 0; line < entry.lines().size(); line++) {
                    legend.addText(
                            x + TEXT_OFFSET,
                            y + (line + 0.5) * LINE_HEIGHT,
                            "start",
                            entry.lines().get(line));
                }
                x += columnWidth;
            }
            y += LINE_HEIGHT
                    * row.stream().mapToInt(entry -> entry.lines().size()).max().orElse(0);
        }
        return y;
    }

    private static List<Entry> listEntries(Chart chart, double textWidth) {
        List<SvgStyle> styles = SvgStyle.assignStyles(chart);
        List<Entry> entries = new ArrayList<>();
        for (int index = 0; index < styles.size(); index++) {
            SvgStyle style = styles.get(index);
            String label = chart.series().get(index).getLabel();
            if (!label.isEmpty()) {
                entries.add(new Entry(
                        FONT.wrap(label, textWidth, MAX_LABEL_LINES), sample -> drawSample(sample, chart, style)));
            }
        }
        for (Chart.Bound bound :
                chart.bounds().stream().limit(MAX_BOUND_ENTRIES).toList()) {
            entries.add(new Entry(
                    FONT.wrap(bound.label(), textWidth, 1), sample -> drawBoundLine(sample, 0, 0, SAMPLE_WIDTH, 0)));
        }
        return entries;
    }

    private static void drawSample(SvgElement sample, Chart chart, SvgStyle style) {
        if (chart.kind() == Chart.Kind.BAR) {
            style.drawBar(sample, 0, 0, SAMPLE_WIDTH - 3);
        } else {
            style.drawLine(sample, "M0,0H" + SvgElement.formatNumber(SAMPLE_WIDTH));
            style.drawMarker(sample, SAMPLE_WIDTH / 2, 0);
        }
    }

    static void drawBoundLine(SvgElement parent, double x1, double y1, double x2, double y2) {
        parent.addLine(x1, y1, x2, y2, SvgStyle.MUTED).set("class", "bound").set("stroke-dasharray", "10 3 2 3");
    }
}
