package perftest.report.plot;

import static perftest.report.plot.TextWrapper.COLUMNS;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import perftest.report.table.BandwidthUnit;

/** Draws a {@link Figure} as lines of text without colour, one panel below the other. */
final class TextFigure {
    private static final int MIN_WIDTH = 30;

    /** A wider chart is no easier to read. */
    private static final int MAX_WIDTH = 120;

    private static final int MAX_TEXT_LINES = 6;

    private final int width;
    private final BandwidthUnit unit;

    TextFigure(int terminalWidth, BandwidthUnit unit) {
        // Some terminals wrap a line that fills the last column.
        width = Math.clamp(terminalWidth - 1L, MIN_WIDTH, MAX_WIDTH);
        this.unit = unit;
    }

    String render(Figure figure) {
        List<String> lines = new ArrayList<>();
        for (Chart panel : figure.panels()) {
            Chart chart = panel.kind() == Chart.Kind.HEATMAP ? TextHeatmap.fitToWidth(panel, width) : panel;
            lines.add("");
            lines.addAll(COLUMNS.wrap(chart.title(), width, MAX_TEXT_LINES));
            lines.addAll(COLUMNS.wrap(chart.hint(), width, MAX_TEXT_LINES));
            lines.add("");
            lines.addAll(
                    switch (chart.kind()) {
                        case LINE -> new TextLineChart(chart, unit, width).draw();
                        case BAR -> new TextBarChart(chart, unit, width).draw();
                        case HEATMAP -> new TextHeatmap(chart, unit, width).draw();
                        case TIMELINE -> throw new IllegalArgumentException("a figure has no timeline: " + chart.id());
                    });
        }
        if (!figure.notes().isEmpty()) {
            lines.add("");
            figure.notes().forEach(note -> lines.addAll(COLUMNS.wrap(note, width, MAX_TEXT_LINES)));
        }
        return lines.stream().map(line -> line.stripTrailing() + "\n").collect(Collectors.joining());
    }

    /** Returns {@code text}, shortened or padded at its start to {@code columnCount} columns. */
    static String alignRight(String text, int columnCount) {
        String shortened = COLUMNS.shorten(text, columnCount);
        return " ".repeat(Math.max(0, columnCount - (int) COLUMNS.getWidth(shortened))) + shortened;
    }

    /** Fills lines of {@code width} columns with {@code entries}. Only an entry that is wider than a line is broken. */
    static List<String> layOutLegend(List<String> entries, int width) {
        List<String> lines = new ArrayList<>();
        for (String entry : entries) {
            if (!lines.isEmpty() && COLUMNS.getWidth(lines.getLast() + "   " + entry) <= width) {
                lines.add(lines.removeLast() + "   " + COLUMNS.shorten(entry, width));
            } else {
                lines.addAll(COLUMNS.wrap(entry, width, MAX_TEXT_LINES / 2));
            }
        }
        return lines;
    }
}
