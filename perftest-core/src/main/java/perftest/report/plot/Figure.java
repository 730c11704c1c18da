package perftest.report.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What {@code --plot} draws: charts that are each small enough to read, and notes on the whole.
 *
 * @param notes sentences that explain the symbols, and say what is not drawn
 */
record Figure(List<Chart> panels, List<String> notes) {
    static final int MAX_TESTS_PER_PANEL = 8;
    static final int MAX_SERIES_PER_PANEL = 16;
    static final int MAX_HEATMAP_SIZE = 64;
    static final int MAX_PANELS = 24;
    private static final int MAX_BARS_PER_PANEL = 32;

    /** @param omissions sentences that say which results are not in {@code charts} */
    static Figure of(List<Chart> charts, List<String> omissions) {
        List<Chart> panels = charts.stream().flatMap(Figure::splitChart).toList();
        List<Chart> drawn = panels.stream().limit(MAX_PANELS).toList();
        List<String> notes = new ArrayList<>();
        if (drawn.stream()
                .filter(chart -> chart.kind() != Chart.Kind.HEATMAP)
                .flatMap(Chart::streamPoints)
                .anyMatch(point -> point.error() > 0)) {
            notes.add("Error bars are 95% confidence intervals over the trials.");
        }
        drawn.stream()
                .flatMap(Chart::streamPoints)
                .map(Point::mark)
                .filter(mark -> !mark.symbol.isEmpty())
                .distinct()
                .sorted()
                .forEach(mark -> notes.add(mark.symbol + " " + mark.description));
        notes.addAll(omissions);
        if (panels.size() > MAX_PANELS) {
            notes.add("Only the first " + MAX_PANELS + " charts are drawn; --html has all results.");
        }
        return new Figure(drawn, notes);
    }

    private static Stream<Chart> splitChart(Chart chart) {
        if (chart.kind() == Chart.Kind.HEATMAP) {
            return Stream.of(Heatmaps.reduceSize(chart, MAX_HEATMAP_SIZE));
        }
        List<Chart> parts = splitByTests(chart)
                .flatMap(part -> chart.kind() == Chart.Kind.BAR ? splitByCategories(part) : Stream.of(part))
                .filter(part -> part.streamPoints().findAny().isPresent())
                .toList();
        return parts.size() == 1
                ? parts.stream()
                : IntStream.range(0, parts.size())
                        .mapToObj(index ->
                                parts.get(index).withTitle(chart.title() + ", " + (index + 1) + " of " + parts.size()));
    }

    /** The parts have nearly equal sizes, and the statistics of a test stay together. */
    private static Stream<Chart> splitByTests(Chart chart) {
        List<List<Series>> tests = Groups.groupBy(chart.series(), Series::getTestLabel);
        int statisticCount = tests.stream().mapToInt(List::size).max().orElse(1);
        int maxTestCount = Math.min(MAX_TESTS_PER_PANEL, MAX_SERIES_PER_PANEL / statisticCount);
        return Groups.partition(tests, getEvenPartSize(tests.size(), maxTestCount)).stream()
                .map(part ->
                        chart.withSeries(part.stream().flatMap(List::stream).toList()));
    }

    private static Stream<Chart> splitByCategories(Chart chart) {
        List<String> categories = chart.x().categories();
        int partSize = getEvenPartSize(
                categories.size(), MAX_BARS_PER_PANEL / chart.series().size());
        // One part past the limit is enough to know that some are left out.
        return IntStream.range(0, Math.min(MAX_PANELS + 1, Math.ceilDiv(categories.size(), partSize)))
                .mapToObj(index ->
                        selectCategories(chart, index * partSize, Math.min(categories.size(), (index + 1) * partSize)));
    }

    private static Chart selectCategories(Chart chart, int from, int to) {
        List<Series> series = chart.series().stream()
                .map(each -> each.withPoints(each.points().stream()
                        .filter(point -> point.x() >= from && point.x() < to)
                        .map(point -> point.withX(point.x() - from))
                        .toList()))
                .toList();
        return chart.withSeries(series).withCategories(chart.x().categories().subList(from, to));
    }

    private static int getEvenPartSize(int count, int maxPartSize) {
        return Math.max(1, Math.ceilDiv(count, Math.max(1, Math.ceilDiv(count, maxPartSize))));
    }
}
