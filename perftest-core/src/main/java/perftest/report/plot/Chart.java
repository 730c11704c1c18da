package perftest.report.plot;

import java.util.List;
import java.util.stream.Stream;

/**
 * A chart's content, independent of how it is drawn.
 *
 * @param id equal in charts whose series may be drawn together
 * @param hint a sentence that defines the values
 * @param seriesAxis in a heat map, the name of what distinguishes the series; otherwise empty
 */
public record Chart(
        String id,
        String title,
        String hint,
        Kind kind,
        Axis x,
        Axis y,
        List<Series> series,
        List<Bound> bounds,
        String seriesAxis) {

    public enum Kind {
        LINE,
        /** A point's x is an index of the x axis's categories. */
        BAR,
        /** A point is an event from x to y, both in the x axis's unit. */
        TIMELINE,
        /** A series is a row of cells, and a point's x is an index of the x axis's categories. */
        HEATMAP
    }

    /** A {@code --require} bound, in the y axis's unit. */
    public record Bound(String label, double y) {}

    static Chart of(String title, String hint, Kind kind, Axis x, Axis y, List<Series> series) {
        return new Chart(title + ": " + hint, title, hint, kind, x, y, series, List.of(), "");
    }

    Chart withSeries(List<Series> replacement) {
        return new Chart(id, title, hint, kind, x, y, replacement, bounds, seriesAxis);
    }

    Chart withTitle(String replacement) {
        return new Chart(id, replacement, hint, kind, x, y, series, bounds, seriesAxis);
    }

    Chart withHint(String replacement) {
        return new Chart(id, title, replacement, kind, x, y, series, bounds, seriesAxis);
    }

    Chart withCategories(List<String> categories) {
        return new Chart(id, title, hint, kind, Axis.ofCategories(x.name(), categories), y, series, bounds, seriesAxis);
    }

    Chart withBounds(List<Bound> replacement) {
        return new Chart(id, title, hint, kind, x, y, series, replacement, seriesAxis);
    }

    Stream<Point> streamPoints() {
        return series.stream().flatMap(each -> each.points().stream());
    }
}
