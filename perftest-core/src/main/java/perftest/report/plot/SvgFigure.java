package perftest.report.plot;

import static perftest.report.plot.SvgStyle.FONT;
import static perftest.report.plot.SvgStyle.FONT_SIZE;
import static perftest.report.plot.SvgStyle.LINE_HEIGHT;

import java.util.List;
import java.util.stream.Collectors;
import perftest.report.table.BandwidthUnit;

/** Lays out a {@link Figure} as one SVG document, with its panels in up to two columns. */
final class SvgFigure {
    private static final double PANEL_WIDTH = 470;
    private static final double MARGIN = 12;
    private static final double GAP = 26;
    private static final int MAX_TEXT_LINES = 3;
    private static final double SMALL_FONT_SIZE = 11.5;

    /** Bold letters are wider. */
    private static final TextWrapper TITLE_FONT = TextWrapper.forFontSize(FONT_SIZE * 1.07);

    private static final TextWrapper SMALL_FONT = TextWrapper.forFontSize(SMALL_FONT_SIZE);

    private SvgFigure() {}

    static String render(Figure figure, BandwidthUnit unit) {
        List<Chart> panels = figure.panels();
        int columnCount = Math.min(2, panels.size());
        double width = 2 * MARGIN + columnCount * (PANEL_WIDTH + GAP) - GAP;
        SvgElement svg = new SvgElement("svg");
        svg.add("title").setText(panels.stream().map(Chart::title).distinct().collect(Collectors.joining("; ")));
        SvgElement background = svg.addRectangle(0, 0, width, 0, SvgStyle.BACKGROUND);
        double top = MARGIN;
        int index = 0;
        for (List<Chart> row : Groups.partition(panels, columnCount)) {
            double left = MARGIN;
            double rowHeight = 0;
            // Headings of equal height align the plots of a row.
            double headingHeight =
                    row.stream().mapToDouble(SvgFigure::getHeadingHeight).max().orElse(0);
            for (Chart chart : row) {
                SvgElement panel = svg.addGroup("panel").translate(left, top);
                drawHeading(panel, panels.size() > 1 ? "(" + (char) ('a' + index++) + ") " : "", chart);
                SvgElement body = panel.add("g").translate(0, headingHeight);
                rowHeight = Math.max(rowHeight, headingHeight + drawBody(body, chart, unit));
                left += PANEL_WIDTH + GAP;
            }
            top += rowHeight + GAP / 2;
        }
        for (String note : figure.notes()) {
            top = drawSmallText(svg, MARGIN, top, SMALL_FONT.wrap(note, width - 2 * MARGIN, MAX_TEXT_LINES));
        }
        double height = Math.ceil(top + MARGIN / 2);
        background.set("height", height);
        return svg.set("width", width)
                .set("height", height)
                .set("viewBox", "0 0 " + SvgElement.formatNumber(width) + " " + SvgElement.formatNumber(height))
                .set("font-family", "Helvetica, Arial, 'Liberation Sans', sans-serif")
                .set("font-size", FONT_SIZE)
                .toDocument();
    }

    /** Returns the body's height. */
    private static double drawBody(SvgElement body, Chart chart, BandwidthUnit unit) {
        return switch (chart.kind()) {
            case LINE ->
                SvgLegend.draw(body, chart, new SvgLineChart(chart, unit, PANEL_WIDTH).draw(body), PANEL_WIDTH);
            case BAR -> SvgLegend.draw(body, chart, new SvgBarChart(chart, unit, PANEL_WIDTH).draw(body), PANEL_WIDTH);
            case HEATMAP -> new SvgHeatmap(chart, unit, PANEL_WIDTH).draw(body);
            case TIMELINE -> throw new IllegalArgumentException("a figure has no timeline: " + chart.id());
        };
    }

    private static List<String> wrapTitle(Chart chart) {
        return TITLE_FONT.wrap(chart.title(), PANEL_WIDTH - FONT.getWidth("(m) "), MAX_TEXT_LINES);
    }

    private static List<String> wrapHint(Chart chart) {
        return SMALL_FONT.wrap(chart.hint(), PANEL_WIDTH, MAX_TEXT_LINES);
    }

    private static double getHeadingHeight(Chart chart) {
        return (wrapTitle(chart).size() + wrapHint(chart).size() + 0.7) * LINE_HEIGHT;
    }

    private static void drawHeading(SvgElement panel, String prefix, Chart chart) {
        List<String> lines = wrapTitle(chart);
        for (int index = 0; index < lines.size(); index++) {
            panel.addText(0, (index + 0.5) * LINE_HEIGHT, "start", (index == 0 ? prefix : "") + lines.get(index))
                    .set("font-weight", "bold");
        }
        drawSmallText(panel, 0, lines.size() * LINE_HEIGHT, wrapHint(chart));
    }

    /** Returns the y below the last line. */
    private static double drawSmallText(SvgElement parent, double x, double top, List<String> lines) {
        for (int index = 0; index < lines.size(); index++) {
            parent.addText(x, top + (index + 0.5) * LINE_HEIGHT, "start", lines.get(index))
                    .set("font-size", SMALL_FONT_SIZE)
                    .set("fill", SvgStyle.MUTED);
        }
        return top + lines.size() * LINE_HEIGHT;
    }
}
