package perftest.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import perftest.analysis.PairMatrix;
import perftest.io.TextOutput;
import perftest.platform.jvm.Resources;
import perftest.report.MachineDescription;
import perftest.report.PairMatrixCollector;
import perftest.report.Report;
import perftest.report.file.JsonCodec;
import perftest.report.file.JsonObject;
import perftest.report.file.SavedRun;
import perftest.report.plot.ChartJson;
import perftest.report.plot.ChartModel;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.spec.Side;
import perftest.text.Names;
import perftest.text.Words;

/**
 * {@code --html}: a self-contained page. The scripts come first and the data follows in JSON blocks, so the page is
 * written incrementally and still opens if it is truncated. {@code data.js} reads the blocks.
 */
public final class HtmlReport implements Report {
    private static final List<String> SCRIPTS = List.of(
            "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js",
            "dom.js",
            "units.js",
            "data.js",
            "filter.js",
            "charts.js",
            "styles.js",
            "axes.js",
            "series.js",
            "tooltip.js",
            "plot.js",
            "details.js",
            "table.js",
            "heatmap.js",
            "overview.js",
            "machines.js",
            "page.js");

    /** The members of a saved result that the page has in another form: as charts, details or warnings. */
    private static final List<String> OMITTED_KEYS =
            List.of("histogram", "intervals", "events", "trial_results", "facts", Column.NOTES.key());

    /** Above this host count, only outliers and failures get a row, up to {@link #MAX_LISTED_PAIRS} per test. */
    private static final int MAX_LISTED_HOSTS = 16;

    private static final int MAX_LISTED_PAIRS = 200;

    /** During a run, the overview charts are written again when the row count has grown by this factor. */
    private static final double CHART_REFRESH_FACTOR = 1.25;

    private final TextOutput out;
    private final Iterator<String> runNames;
    private final ChartModel chartModel;
    private final PairMatrixCollector matrices = new PairMatrixCollector(this::writeMatrix);
    private RunChanges changes = new RunChanges(List.of());
    private boolean isLiveRun = true;
    private boolean listsAllPairs;
    private int listedPairCount;
    private int chartedRowCount;

    /** @param runNames the display name of each run, in order */
    public HtmlReport(TextOutput out, List<String> runNames) {
        this.out = out;
        this.runNames = runNames.iterator();
        chartModel = new ChartModel(runNames);
        out.prepend(readResource("page.html") + "<style>\n" + readResource("page.css") + "</style>\n");
        SCRIPTS.forEach(script -> out.prepend("<script>\n" + readResource(script) + "\n</script>\n"));
    }

    /** Makes the results of each later run show their change from the first of {@code runs}. */
    public HtmlReport compareRuns(List<SavedRun> runs) {
        changes = new RunChanges(runs);
        isLiveRun = false;
        return this;
    }

    @Override
    public void begin(RunInfo run) {
        matrices.flush();
        chartModel.beginRun(run);
        listsAllPairs = run.hosts().size() <= MAX_LISTED_HOSTS;
        Map<String, @Nullable Object> json = JsonCodec.of(run);
        json.put("name", runNames.next());
        json.put("command_line", Words.join(run.command()));
        json.put("differences", changes.listMachineDifferences(run));
        out.prepend(formatBlock("run", json));
    }

    @Override
    public void result(Result result) {
        matrices.add(result);
        boolean isNotable = result.status() == Status.FAILED
                || result.has(Column.MISSED)
                || result.text(Column.OUTLIER).equals("yes");
        if (!result.isPair() || listsAllPairs || (isNotable && listedPairCount++ < MAX_LISTED_PAIRS)) {
            writeResult(result);
        }
        if (isLiveRun && chartModel.getRowCount() >= chartedRowCount * CHART_REFRESH_FACTOR) {
            writeOverviewCharts();
        }
    }

    /** Writes the row, and then its details, which the page parses only on demand. */
    private void writeResult(Result result) {
        ChartModel.Entry entry = chartModel.addResult(result);
        List<Map<String, Object>> charts = ChartJson.encodeCharts(entry.createCharts());
        Map<String, @Nullable Object> json = JsonCodec.of(result);
        OMITTED_KEYS.forEach(json::remove);
        json.values().removeIf(Objects::isNull);
        json.put("row", entry.getRowIndex());
        json.put("title", result.getTitle());
        json.put("is_load", entry.isLoad());
        json.put("has_charts", !charts.isEmpty());
        json.put("misses", result.describeMissedBounds());
        json.put("warnings", result.getWarnings());
        for (Side side : Side.values()) {
            MachineDescription.describeInterface(result, side)
                    .ifPresent(text -> json.put(Names.of(side) + "_interface", text));
        }
        json.putAll(changes.encodeChange(result));
        out.write(formatBlock("result", json)
                + formatBlock("details", Map.of("facts", result.facts(), "charts", charts)));
    }

    @Override
    public void testEnded() {
        matrices.flush();
    }

    /** The page draws the last such block, so that the page of a killed run also has charts. */
    private void writeOverviewCharts() {
        if (chartModel.getRowCount() > chartedRowCount) {
            chartedRowCount = chartModel.getRowCount();
            out.write(formatBlock("charts", ChartJson.encodeCharts(chartModel.createOverviewCharts())));
        }
    }

    private void writeMatrix(PairMatrix matrix) {
        listedPairCount = 0;
        out.write(formatBlock("matrix", MatrixJson.encodeMatrix(matrix)));
    }

    /** Escapes every {@code <}, so that no string can close the script element or open a comment. */
    private static String formatBlock(String type, Object json) {
        return "<script type=\"application/json\" data-type=\"" + type + "\">"
                + JsonObject.writePrintable(json).replace("<", "\\u003c") + "</script>\n";
    }

    static String readResource(String name) {
        return new String(Resources.read(HtmlReport.class, name), UTF_8);
    }

    @Override
    public void close() {
        try (out) {
            matrices.flush();
            writeOverviewCharts();
        }
    }
}
