package perftest.report.plot;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import perftest.report.plot.Axis.Scale;
import perftest.spec.Column;

/**
 * The rows of one test in one run on several pairs of CPUs.
 *
 * @param name the rows' name without the parts that identify the CPUs
 */
record CpuMatrix(String name, List<Row> rows) {
    private static final String CLIENT_OPTION = "cpus";
    private static final String SERVER_OPTION = "server-cpus";

    /** Returns the groups of {@code rows} in which the CPUs of both ends vary independently. */
    static List<CpuMatrix> findMatrices(List<Row> rows) {
        List<Row> pinned = rows.stream()
                .filter(row -> getCpu(row, CLIENT_OPTION) >= 0 && getCpu(row, SERVER_OPTION) >= 0 && !row.isLoad())
                .toList();
        Set<String> cpuOptions = Set.of(CLIENT_OPTION, SERVER_OPTION);
        return Groups.groupBy(pinned, row -> List.of(row.run(), row.getTraits(cpuOptions))).stream()
                .flatMap(CpuMatrix::splitByName)
                .filter(CpuMatrix::hasTwoDimensions)
                .toList();
    }

    private static Stream<CpuMatrix> splitByName(List<Row> similar) {
        Function<Row, String> getName = SweepFinder.createNameMapper(
                similar, List.of(row -> getCpu(row, CLIENT_OPTION), row -> getCpu(row, SERVER_OPTION)));
        return Groups.groupBy(similar, getName).stream()
                .flatMap(sameNamed -> Groups.splitRepetitions(
                        sameNamed, row -> List.of(getCpu(row, CLIENT_OPTION), getCpu(row, SERVER_OPTION)))
                        .stream())
                .map(members -> new CpuMatrix(getName.apply(members.getFirst()), members));
    }

    /** Returns the CPU that {@code option} names, or -1 unless it names exactly one. */
    private static int getCpu(Row row, String option) {
        String text = row.result().options().getOrDefault(option, "");
        return text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    }

    private boolean hasTwoDimensions() {
        return listCpus(CLIENT_OPTION).size() > 1 && listCpus(SERVER_OPTION).size() > 1;
    }

    private List<Integer> listCpus(String option) {
        return rows.stream().map(row -> getCpu(row, option)).distinct().sorted().toList();
    }

    Chart createChart() {
        Row first = rows.getFirst();
        Quantity quantity = Quantity.of(first.result());
        Column column = quantity.listColumns().getFirst();
        List<Integer> serverCpus = listCpus(SERVER_OPTION);
        List<Series> series = Groups.groupBy(rows, row -> getCpu(row, CLIENT_OPTION)).stream()
                .sorted(Comparator.comparingInt(members -> getCpu(members.getFirst(), CLIENT_OPTION)))
                .map(members -> new Series(
                        Integer.toString(getCpu(members.getFirst(), CLIENT_OPTION)),
                        new Series.Run(first.run().index(), ""),
                        "",
                        RowPoints.createPoints(
                                members,
                                row -> Collections.binarySearch(serverCpus, getCpu(row, SERVER_OPTION)),
                                column)))
                .toList();
        String test = name.isEmpty()
                ? first.result().text(Column.TEST) + " " + first.result().text(Column.TRANSPORT)
                : name;
        return new Chart(
                "CPU matrix " + first.index(),
                quantity.title + " between CPUs: " + new Series(test, first.run(), "", List.of()).getLabel(),
                (quantity.isLatency() ? "The median. " : "") + quantity.hint,
                Chart.Kind.HEATMAP,
                Axis.ofCategories(
                        "server CPU", serverCpus.stream().map(String::valueOf).toList()),
                quantity.getAxis(Scale.FITTED),
                series,
                List.of(),
                "client CPU");
    }
}
