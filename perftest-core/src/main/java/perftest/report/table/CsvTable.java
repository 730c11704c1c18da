package perftest.report.table;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.io.TextOutput;
import perftest.plan.PlannedTest;
import perftest.report.CsvFormatter;
import perftest.report.Report;
import perftest.result.Progress;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;
import perftest.spec.Column;

/** The table as {@code -v} prints it: a column for each level, then the eight numbers. */
public final class CsvTable implements Report {
    private final TextOutput out;
    private final boolean finalOnly;
    private final BandwidthUnit unit;
    private List<String> levels = List.of();
    private boolean hasPairs;
    private boolean isHeaderPending = true;
    private String lastHeader = "";
    private @Nullable PlannedTest test;

    public CsvTable(TextOutput out, boolean finalOnly, BandwidthUnit unit) {
        this.unit = unit;
        this.out = out;
        this.finalOnly = finalOnly;
    }

    @Override
    public void begin(RunInfo run) {
        hasPairs = !run.hosts().isEmpty();
        isHeaderPending = true;
        levels = new ArrayList<>(run.levels());
        if (hasPairs) {
            levels.addAll(List.of(Column.CLIENT_HOST.key(), Column.SERVER_HOST.key()));
        }
    }

    @Override
    public void testStarted(PlannedTest started) {
        if (isHeaderPending) {
            String rank = RowFormatter.formatRank(
                    started.plan().getPrimaryFlow().report().percentile());
            String header = formatRow(
                    levels,
                    List.of(
                            "iterations",
                            rank + "_percentile_lat",
                            "avg_lat",
                            "overall_lat",
                            "avg_bw",
                            "overall_bw",
                            "avg_mr",
                            "overall_mr"));
            // Several saved runs share a header unless their levels or ranks differ.
            out.write(header.equals(lastHeader) ? "" : header);
            lastHeader = header;
            isHeaderPending = false;
        }
        test = started;
    }

    @Override
    public void onProgress(Progress progress) {
        if (!finalOnly) {
            out.offer(formatRow(
                    listLevelNames(progress.nameSuffix()), RowFormatter.formatCells(progress.values(), unit)));
        }
    }

    @Override
    public void result(Result result) {
        if (result.status() == Status.OK && !result.isTotal()) {
            String testName = requireNonNull(test).name();
            List<String> names = listLevelNames(result.name()
                    .substring(Math.min(testName.length(), result.name().length())));
            if (hasPairs) {
                names.addAll(List.of(result.text(Column.CLIENT_HOST), result.text(Column.SERVER_HOST)));
            }
            out.write(formatRow(names, RowFormatter.formatCells(result.getRowValues(), unit)));
        }
    }

    /** Returns the test's level names, with {@code part} (a flow, or a part of a device copy) appended to the last. */
    private List<String> listLevelNames(String part) {
        List<String> names = new ArrayList<>(requireNonNull(test).path());
        if (!names.isEmpty()) {
            names.set(names.size() - 1, names.get(names.size() - 1) + part);
        }
        return names;
    }

    private static String formatRow(List<String> names, List<String> cells) {
        return CsvFormatter.formatRow(Stream.concat(names.stream().map(CsvFormatter::escapeFormula), cells.stream())
                .toList());
    }

    @Override
    public void close() {
        out.close();
    }
}
