package perftest.report.plot;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import perftest.analysis.PairMatrix;
import perftest.analysis.PairValue;
import perftest.io.TextOutput;
import perftest.report.PairMatrixCollector;
import perftest.report.Report;
import perftest.report.table.BandwidthUnit;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;

/** {@code --plot}: collects the results, and draws them in one write when it is closed. */
public final class PlotReport implements Report {
    /** Only this many results keep their intervals and histograms. */
    private static final int MAX_RETAINED_ENTRIES = 1000;

    /** The results outside any sweep are drawn over time if there are at most this many. */
    private static final int MAX_ROWS_OVER_TIME = 16;

    private final TextOutput out;
    private final Function<Figure, String> renderer;
    private final Consumer<String> onNothingToDraw;
    private final ChartModel model;
    private final PairMatrixCollector matrices = new PairMatrixCollector(this::addMatrix);
    private final List<Chart> hostCharts = new ArrayList<>();
    private final Map<Integer, ChartModel.Entry> entriesByRow = new HashMap<>();
    private int failedCount;
    private int skippedCount;

    private PlotReport(
            TextOutput out,
            Function<Figure, String> renderer,
            List<String> runNames,
            Consumer<String> onNothingToDraw) {
        this.out = out;
        this.renderer = renderer;
        this.onNothingToDraw = onNothingToDraw;
        model = new ChartModel(runNames);
    }

    /** @param onNothingToDraw receives a message if there are results and none was measured; nothing is then written */
    public static PlotReport createSvg(
            TextOutput out, BandwidthUnit unit, List<String> runNames, Consumer<String> onNothingToDraw) {
        return new PlotReport(out, figure -> SvgFigure.render(figure, unit), runNames, onNothingToDraw);
    }

    /** @param getWidth returns the terminal's column count at the time of drawing */
    public static PlotReport createText(
            TextOutput out,
            IntSupplier getWidth,
            BandwidthUnit unit,
            List<String> runNames,
            Consumer<String> onNothingToDraw) {
        return new PlotReport(
                out, figure -> new TextFigure(getWidth.getAsInt(), unit).render(figure), runNames, onNothingToDraw);
    }

    @Override
    public void begin(RunInfo run) {
        matrices.flush();
        model.beginRun(run);
    }

    @Override
    public void result(Result result) {
        matrices.add(result);
        failedCount += result.status() == Status.FAILED ? 1 : 0;
        skippedCount += result.status() == Status.SKIPPED ? 1 : 0;
        if (!result.isPair() && !result.isTotal()) {
            ChartModel.Entry entry = model.addResult(result);
            if (entriesByRow.size() < MAX_RETAINED_ENTRIES) {
                entriesByRow.put(entry.getRowIndex(), entry);
            }
        }
    }

    @Override
    public void testEnded() {
        matrices.flush();
    }

    private void addMatrix(PairMatrix matrix) {
        if (hostCharts.size() <= Figure.MAX_PANELS && matrix.pairs.stream().anyMatch(PairValue::isMeasured)) {
            hostCharts.add(
                    Heatmaps.reduceSize(Heatmaps.createFromPairs(matrix, model.getRun()), Figure.MAX_HEATMAP_SIZE));
        }
    }

    @Override
    public void close() {
        try (out) {
            matrices.flush();
            List<Chart> charts = listCharts();
            String counts = failedCount + " failed and " + skippedCount + " skipped";
            if (!charts.isEmpty()) {
                List<String> omissions = new ArrayList<>();
                if (failedCount + skippedCount > 0) {
                    omissions.add("Tests without a value: " + counts + ".");
                }
                model.describeOmittedRows().ifPresent(omissions::add);
                out.write(renderer.apply(Figure.of(charts, omissions)));
            } else if (model.getRowCount() + failedCount + skippedCount > 0) {
                onNothingToDraw.accept("--plot has nothing to draw: no test has a complete value (" + counts + ")");
            }
        }
    }

    private List<Chart> listCharts() {
        ChartModel.Overview overview = model.createOverview(1);
        List<Chart> rowCharts = overview.unsweptRows().size() > MAX_ROWS_OVER_TIME
                ? List.of()
                : overview.unsweptRows().stream()
                        .map(row -> entriesByRow.get(row.index()))
                        .filter(Objects::nonNull)
                        .flatMap(entry -> entry.createPrimaryCharts().stream())
                        .toList();
        Stream<Chart> merged = Groups.groupBy(rowCharts, Chart::id).stream()
                .map(sameId -> sameId.getFirst()
                        .withSeries(sameId.stream()
                                .flatMap(chart -> chart.series().stream())
                                .toList()));
        return Stream.of(overview.charts().stream(), hostCharts.stream(), merged)
                .flatMap(Function.identity())
                // Bar charts are lower than the others, so they share the last rows.
                .sorted(Comparator.comparing(chart -> chart.kind() == Chart.Kind.BAR))
                .toList();
    }
}
