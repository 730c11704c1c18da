package perftest.report.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import perftest.report.plot.Axis.Scale;
import perftest.spec.Column;
import perftest.spec.Options;

/** Creates the charts whose x axis lists tests by name. */
final class BarCharts {
    private static final Series.Run ANY_RUN = new Series.Run(0, "");

    private record Bar(Row row, int category) {}

    private BarCharts() {}

    /** Returns a chart for each quantity of which {@code rows} has at least {@code minRowCount}. */
    static List<Chart> createCharts(List<Row> rows, int minRowCount) {
        return Groups.groupBy(rows, row -> Quantity.of(row.result())).stream()
                .filter(group -> group.size() >= minRowCount)
                .map(BarCharts::createChart)
                .toList();
    }

    private static Chart createChart(List<Row> rows) {
        Quantity quantity = Quantity.of(rows.getFirst().result());
        List<List<Row>> categories = Groups.groupBy(rows, row -> row.result().getTitle()).stream()
                .flatMap(sameNamed -> Groups.splitRepetitions(sameNamed, Row::run).stream())
                .toList();
        List<Column> columns = BoundLines.listColumns(quantity, rows);
        List<Series> series = new ArrayList<>();
        for (List<Bar> ofRun :
                Groups.groupBy(listBars(categories), bar -> bar.row().run())) {
            for (Column column : columns) {
                series.add(new Series(
                        "", ofRun.getFirst().row().run(), Quantity.getStatistic(column), createPoints(ofRun, column)));
            }
        }
        series.removeIf(each -> each.points().isEmpty());
        Axis x = createAxis(categories, row -> row.result().getTitle());
        return Chart.of(quantity.title, quantity.hint, Chart.Kind.BAR, x, quantity.getAxis(Scale.LINEAR), series)
                .withBounds(
                        BoundLines.listBounds(rows, columns, row -> row.result().getTitle()));
    }

    /** Returns charts of each latency test that ran with {@code --load}, beside the same test without it. */
    static List<Chart> createLoadCharts(List<Row> rows) {
        Set<String> loadOption = Set.of(Options.LOAD.name());
        List<Row> latencyRows = rows.stream()
                .filter(row -> Quantity.of(row.result()).isLatency() && !row.isLoad())
                .toList();
        List<List<Row>> pairs = new ArrayList<>();
        for (List<Row> similar : Groups.groupBy(latencyRows, row -> List.of(row.run(), row.getTraits(loadOption)))) {
            similar.stream()
                    .filter(row -> !hasLoad(row))
                    .findFirst()
                    .ifPresent(idle -> similar.stream()
                            .filter(BarCharts::hasLoad)
                            .forEach(loaded -> pairs.add(List.of(loaded, idle))));
        }
        return Groups.groupBy(pairs, pair -> Quantity.of(pair.getFirst().result())).stream()
                .map(BarCharts::createLoadChart)
                .toList();
    }

    private static Chart createLoadChart(List<List<Row>> pairs) {
        Quantity quantity = Quantity.of(pairs.getFirst().getFirst().result());
        List<Series> series = Groups.groupBy(listBars(pairs), bar -> hasLoad(bar.row())).reversed().stream()
                .map(bars -> new Series(
                        hasLoad(bars.getFirst().row()) ? "under load" : "idle",
                        ANY_RUN,
                        "",
                        createPoints(bars, Column.P50_US)))
                .toList();
        Axis x = createAxis(
                pairs,
                row -> (row.run().name().isEmpty() ? "" : row.run().name() + ": ")
                        + row.result().getTitle());
        return Chart.of(
                "Latency, idle and under load",
                "The median, without and with the streams of --load. " + quantity.hint,
                Chart.Kind.BAR,
                x,
                quantity.getAxis(Scale.LINEAR),
                series);
    }

    private static boolean hasLoad(Row row) {
        return !row.result().options().getOrDefault(Options.LOAD.name(), "").isEmpty();
    }

    private static List<Bar> listBars(List<List<Row>> categories) {
        List<Bar> bars = new ArrayList<>();
        for (int index = 0; index < categories.size(); index++) {
            for (Row row : categories.get(index)) {
                bars.add(new Bar(row, index));
            }
        }
        return bars;
    }

    private static List<Point> createPoints(List<Bar> bars, Column column) {
        return bars.stream()
                .filter(bar -> bar.row().result().has(column))
                .map(bar -> RowPoints.createPoint(bar.row(), bar.category(), column))
                .toList();
    }

    private static Axis createAxis(List<List<Row>> categories, Function<Row, String> getLabel) {
        return Axis.ofCategories(
                "",
                Groups.numberDuplicates(
                        categories.stream().map(List::getFirst).map(getLabel).toList()));
    }
}
