package perftest.report.plot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import perftest.report.plot.Axis.Scale;
import perftest.spec.Column;

/** Creates the line charts of sweeps: one for each dimension and quantity. */
final class SweepCharts {
    /** With more tests than this, each latency statistic gets its own chart. */
    private static final int MAX_TESTS_WITH_SHARED_STATISTICS = 4;

    /** Up to this size, a stream is limited by its message rate rather than by its bytes. */
    private static final int MAX_SMALL_MESSAGE_BYTES = 256;

    private record Entry(Sweep sweep, Quantity quantity) {}

    private SweepCharts() {}

    static List<Chart> createCharts(List<Sweep> sweeps) {
        List<Entry> entries = new ArrayList<>();
        for (Sweep sweep : sweeps) {
            // A size of 0 is judged by its rate, and still belongs to the bandwidth curve of its sweep.
            boolean hasBandwidth =
                    sweep.rows().stream().anyMatch(row -> Quantity.of(row.result()) == Quantity.BANDWIDTH);
            for (List<Row> rows : Groups.groupBy(sweep.rows(), row -> getQuantity(row, hasBandwidth))) {
                Sweep part = new Sweep(sweep.dimension(), sweep.test(), rows);
                listQuantities(rows, getQuantity(rows.getFirst(), hasBandwidth))
                        .forEach(quantity -> entries.add(new Entry(part, quantity)));
            }
        }
        return Groups.groupBy(entries, entry -> List.of(entry.sweep().dimension(), entry.quantity())).stream()
                .flatMap(group ->
                        createCharts(
                                group.stream().map(Entry::sweep).toList(),
                                group.getFirst().quantity())
                                .stream())
                .toList();
    }

    private static Quantity getQuantity(Row row, boolean sweepHasBandwidth) {
        Quantity quantity = Quantity.of(row.result());
        return quantity == Quantity.RATE && sweepHasBandwidth ? Quantity.BANDWIDTH : quantity;
    }

    private static List<Quantity> listQuantities(List<Row> rows, Quantity primary) {
        List<Quantity> quantities = new ArrayList<>(List.of(primary));
        if (primary == Quantity.BANDWIDTH
                && rows.stream()
                        .allMatch(row -> row.result().number(Column.SIZE) <= MAX_SMALL_MESSAGE_BYTES
                                && !row.result().has(Column.TARGET_RATE_MSG_S))) {
            quantities.add(Quantity.RATE);
        }
        if (rows.stream().anyMatch(row -> row.result().number(Column.LOST_PERCENT) > 0)) {
            quantities.add(Quantity.LOSS);
        }
        return quantities;
    }

    private static List<Chart> createCharts(List<Sweep> sweeps, Quantity quantity) {
        List<Row> rows = sweeps.stream().flatMap(sweep -> sweep.rows().stream()).toList();
        List<Column> columns = BoundLines.listColumns(quantity, rows);
        Map<Integer, String> testsByRow = new HashMap<>();
        sweeps.forEach(sweep -> sweep.rows().forEach(row -> testsByRow.put(row.index(), sweep.test())));
        Function<Row, String> getTest = row -> Objects.requireNonNull(testsByRow.get(row.index()));
        if (sweeps.size() <= MAX_TESTS_WITH_SHARED_STATISTICS || columns.size() == 1) {
            return List.of(createChart("", sweeps, quantity, columns)
                    .withBounds(BoundLines.listBounds(rows, columns, getTest)));
        }
        return columns.stream()
                .map(column -> createChart(
                                " (" + Quantity.getStatistic(column) + ")", sweeps, quantity, List.of(column))
                        .withBounds(BoundLines.listBounds(rows, List.of(column), getTest)))
                .toList();
    }

    private static Chart createChart(String titleSuffix, List<Sweep> sweeps, Quantity quantity, List<Column> columns) {
        Dimension dimension = sweeps.getFirst().dimension();
        List<Series> series = new ArrayList<>();
        for (Sweep sweep : sweeps) {
            for (List<Row> ofRun : Groups.groupBy(sweep.rows(), Row::run)) {
                for (Column column : columns) {
                    List<Point> points = RowPoints.createPoints(ofRun, dimension::getX, column);
                    series.add(new Series(sweep.test(), ofRun.getFirst().run(), Quantity.getStatistic(column), points));
                }
            }
        }
        series.removeIf(each -> each.points().isEmpty());
        Axis x = dimension.getAxis();
        Axis y = quantity.getAxis(quantity == Quantity.LOSS ? Scale.LINEAR : Scale.LOG);
        return Chart.of(
                quantity.title + " against " + x.name() + titleSuffix, quantity.hint, Chart.Kind.LINE, x, y, series);
    }
}
