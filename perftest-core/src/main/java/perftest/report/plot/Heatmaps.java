package perftest.report.plot;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import perftest.analysis.PairMatrix;
import perftest.analysis.PairValue;
import perftest.report.plot.Axis.Scale;
import perftest.spec.Column;

/** Creates the heat map of a cluster's test, and reduces heat maps to the cells that fit. */
final class Heatmaps {
    private static final String BLOCK_HINT =
            " A cell is the worst pair of a block, and has the labels of its first pair.";

    private Heatmaps() {}

    /** Returns a row for each source host and a column for each target host. */
    static Chart createFromPairs(PairMatrix matrix, Series.Run run) {
        Quantity quantity = getQuantity(matrix);
        List<Integer> ranks = List.copyOf(matrix.hosts.keySet());
        List<String> hosts = Groups.numberDuplicates(List.copyOf(matrix.hosts.values()));
        Map<Integer, List<Point>> cellsBySource = matrix.pairs.stream()
                .filter(pair -> pair.isMeasured() || pair.mark() == PairValue.Mark.FAILED)
                .sorted(Comparator.comparingInt(PairValue::to))
                .collect(Collectors.groupingBy(
                        PairValue::from,
                        Collectors.mapping(
                                pair -> createCell(pair, Collections.binarySearch(ranks, pair.to())),
                                Collectors.toList())));
        List<Series> series = IntStream.range(0, ranks.size())
                .mapToObj(index -> new Series(
                        hosts.get(index),
                        new Series.Run(run.index(), ""),
                        "",
                        cellsBySource.getOrDefault(ranks.get(index), List.of())))
                .toList();
        String title = quantity.title + " between hosts: " + new Series(matrix.name, run, "", List.of()).getLabel();
        return new Chart(
                title,
                title,
                (quantity.isLatency() ? "The mean. " : "") + quantity.hint,
                Chart.Kind.HEATMAP,
                Axis.ofCategories("to", hosts),
                quantity.getAxis(Scale.FITTED),
                series,
                List.of(),
                "from");
    }

    private static Quantity getQuantity(PairMatrix matrix) {
        if (matrix.getMetric() == Column.MEAN_US) {
            return matrix.isOneWay() ? Quantity.ONE_WAY_LATENCY : Quantity.ROUND_TRIP;
        }
        return matrix.getMetric() == Column.RATE_MSG_S ? Quantity.RATE : Quantity.BANDWIDTH;
    }

    private static Point createCell(PairValue pair, int column) {
        Point.Mark mark = switch (pair.mark()) {
            case FAILED -> Point.Mark.FAILED;
            case OUTLIER -> Point.Mark.OUTLIER;
            default -> Point.Mark.NONE;
        };
        return new Point(
                column, mark == Point.Mark.FAILED ? Double.NaN : pair.value(), Point.NO_ROW, Double.NaN, mark, "");
    }

    /** Returns {@code chart} with at most {@code maxSize} rows and columns. A merged cell shows the worst of its block. */
    static Chart reduceSize(Chart chart, int maxSize) {
        List<String> columns = chart.x().categories();
        int blockSize = Math.ceilDiv(Math.max(columns.size(), chart.series().size()), maxSize);
        if (blockSize <= 1) {
            return chart;
        }
        // A failed cell's NaN compares above every number.
        double sign = chart.y().unit() == Axis.Unit.MICROSECONDS ? 1 : -1;
        Comparator<Point> severity = Comparator.comparingDouble(cell -> sign * cell.y());
        List<Series> rows = new ArrayList<>();
        for (List<Series> block : Groups.partition(chart.series(), blockSize)) {
            List<Point> cells =
                    block.stream().flatMap(row -> row.points().stream()).toList();
            rows.add(block.getFirst()
                    .withPoints(Groups.groupBy(cells, cell -> (int) cell.x() / blockSize).stream()
                            .map(merged -> Collections.max(merged, severity))
                            .map(cell -> cell.withX(Math.floor(cell.x() / blockSize)))
                            .sorted(Comparator.comparingDouble(Point::x))
                            .toList()));
        }
        List<String> firstColumns = Groups.partition(columns, blockSize).stream()
                .map(List::getFirst)
                .toList();
        return chart.withSeries(rows)
                .withCategories(firstColumns)
                .withHint(chart.hint().replace(BLOCK_HINT, "") + BLOCK_HINT);
    }
}
