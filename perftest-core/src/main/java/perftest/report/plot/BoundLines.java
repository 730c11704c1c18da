package perftest.report.plot;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import perftest.report.table.BandwidthUnit;
import perftest.spec.Column;
import perftest.spec.Requirement;

/** Selects the bounds of {@code --require} that a chart can show. */
final class BoundLines {
    private static final int MAX_LISTED_TESTS = 3;

    private BoundLines() {}

    /** Returns the columns of {@code quantity}, and for a latency each other statistic that {@code rows} bound. */
    static List<Column> listColumns(Quantity quantity, List<Row> rows) {
        Stream<Column> bounded = streamRequirements(rows)
                .map(Requirement::column)
                .filter(column ->
                        quantity.isLatency() && !Quantity.getStatistic(column).isEmpty());
        return Stream.concat(quantity.listColumns().stream(), bounded)
                .distinct()
                .toList();
    }

    /** Returns the distinct bounds on {@code columns}. A label names its tests unless every row has the bound. */
    static List<Chart.Bound> listBounds(List<Row> rows, List<Column> columns, Function<Row, String> getTest) {
        Map<Requirement, List<Row>> rowsByRequirement = new HashMap<>();
        rows.forEach(row -> row.listRequirements().stream()
                .distinct()
                .forEach(requirement -> rowsByRequirement
                        .computeIfAbsent(requirement, _ -> new ArrayList<>())
                        .add(row)));
        return streamRequirements(rows)
                .flatMap(requirement -> {
                    boolean isInBits = requirement.column() == Column.BANDWIDTH_MBIT_S;
                    double y = requirement.bound() / (isInBits ? BandwidthUnit.BITS.convert(1) : 1);
                    List<Row> covered = rowsByRequirement.getOrDefault(requirement, List.of());
                    String scope = covered.size() == rows.size() ? "" : formatScope(covered, getTest);
                    return columns.contains(isInBits ? Column.BANDWIDTH_MIB_S : requirement.column())
                            ? Stream.of(new Chart.Bound(requirement + scope, y))
                            : Stream.empty();
                })
                .toList();
    }

    private static String formatScope(List<Row> rows, Function<Row, String> getTest) {
        List<String> tests = rows.stream()
                .map(row -> new Series(getTest.apply(row), row.run(), "", List.of()).getLabel())
                .distinct()
                .toList();
        int listedCount = Math.min(tests.size(), MAX_LISTED_TESTS);
        return " for " + String.join(", ", tests.subList(0, listedCount))
                + (tests.size() > listedCount ? " and " + (tests.size() - listedCount) + " more" : "");
    }

    private static Stream<Requirement> streamRequirements(List<Row> rows) {
        return rows.stream().flatMap(row -> row.listRequirements().stream()).distinct();
    }
}
