package perftest.report.plot;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;

/** Decides which charts and series the results of one or more runs give, for the HTML page and {@code --plot} alike. */
public final class ChartModel {
    /** Bounds the memory of a long run. It holds the matrix of 200 CPUs. */
    static final int MAX_OVERVIEW_ROWS = 40_000;

    /** A single bar compares nothing. */
    private static final int MIN_BAR_COUNT = 2;

    private final List<String> runNames;
    private final List<Row> rows = new ArrayList<>();
    private final Map<String, Integer> titleCounts = new HashMap<>();
    private Series.Run run = new Series.Run(-1, "");
    private List<String> levelNames = List.of();
    private int rowCount;
    private int omittedRowCount;

    /**
     * The charts that compare results.
     *
     * @param unsweptRows the measured rows that belong to no sweep or matrix
     */
    record Overview(List<Chart> charts, List<Row> unsweptRows) {}

    /** A result that was added. Its charts are computed on demand. */
    public static final class Entry {
        private final Row row;
        private final RowCharts charts;

        private Entry(Row row, String label) {
            this.row = row;
            charts = new RowCharts(row, label);
        }

        /** Returns the index by which points refer to this result. */
        public int getRowIndex() {
            return row.index();
        }

        /** Returns whether this is the result of a {@code --load}. Its options are those of the test that it ran beside. */
        public boolean isLoad() {
            return row.isLoad();
        }

        /** Returns the charts of this result alone. */
        public List<Chart> createCharts() {
            return row.result().status() == Status.OK
                    ? Stream.concat(createPrimaryCharts().stream(), charts.createDiagnosticCharts().stream())
                            .toList()
                    : List.of();
        }

        List<Chart> createPrimaryCharts() {
            return charts.createPrimaryCharts();
        }
    }

    /** @param runNames the display name of each run, in order */
    public ChartModel(List<String> runNames) {
        this.runNames = Groups.numberDuplicates(runNames);
    }

    public void beginRun(RunInfo info) {
        int index = run.index() + 1;
        run = new Series.Run(index, runNames.size() > 1 ? runNames.get(index) : "");
        levelNames = info.levels();
        titleCounts.clear();
    }

    /** Adds a result of the current run. The model retains a summary of the first {@link #MAX_OVERVIEW_ROWS} measured results. */
    public Entry addResult(Result result) {
        int index = rowCount++;
        if (result.status() == Status.OK && !result.isPair() && !result.isTotal()) {
            if (rows.size() < MAX_OVERVIEW_ROWS) {
                rows.add(new Row(index, run, levelNames, ResultSummaries.createSummary(result)));
            } else {
                omittedRowCount++;
            }
        }
        int occurrence = titleCounts.getOrDefault(result.getTitle(), 0) + 1;
        if (occurrence > 1 || titleCounts.size() < MAX_OVERVIEW_ROWS) {
            titleCounts.put(result.getTitle(), occurrence);
        }
        return new Entry(
                new Row(index, run, levelNames, result), result.getTitle() + (occurrence > 1 ? " #" + occurrence : ""));
    }

    public int getRowCount() {
        return rowCount;
    }

    /** Returns the charts that compare the results so far. The pairs of a cluster are not in them. */
    public List<Chart> createOverviewCharts() {
        String suffix = describeOmittedRows().map(note -> " " + note).orElse("");
        return createOverview(MIN_BAR_COUNT).charts().stream()
                .map(chart -> chart.withHint(chart.hint() + suffix))
                .toList();
    }

    /** Returns a sentence that counts the results past {@link #MAX_OVERVIEW_ROWS}, if there are any. */
    Optional<String> describeOmittedRows() {
        return omittedRowCount == 0
                ? Optional.empty()
                : Optional.of("Only the first " + MAX_OVERVIEW_ROWS + " of " + (MAX_OVERVIEW_ROWS + omittedRowCount)
                        + " measured results are charted.");
    }

    Series.Run getRun() {
        return run;
    }

    /** @param minBarCount the number of results that a bar chart needs */
    Overview createOverview(int minBarCount) {
        List<CpuMatrix> matrices = CpuMatrix.findMatrices(rows);
        List<Row> outsideMatrices = subtract(rows, matrices.stream().map(CpuMatrix::rows));
        List<Sweep> sweeps = SweepFinder.findSweeps(outsideMatrices);
        List<Row> unswept = subtract(outsideMatrices, sweeps.stream().map(Sweep::rows));
        List<Chart> charts = Stream.of(
                        SweepCharts.createCharts(sweeps),
                        matrices.stream().map(CpuMatrix::createChart).toList(),
                        BarCharts.createCharts(unswept, minBarCount),
                        BarCharts.createLoadCharts(rows))
                .flatMap(List::stream)
                .filter(chart -> chart.streamPoints().findAny().isPresent())
                .toList();
        return new Overview(charts, unswept);
    }

    private static List<Row> subtract(List<Row> rows, Stream<List<Row>> excludedGroups) {
        BitSet excluded = new BitSet();
        excludedGroups.flatMap(List::stream).forEach(row -> excluded.set(row.index()));
        return rows.stream().filter(row -> !excluded.get(row.index())).toList();
    }
}
