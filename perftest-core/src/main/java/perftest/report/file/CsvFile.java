package perftest.report.file;

import perftest.io.TextOutput;
import perftest.report.Report;
import perftest.result.Result;
import perftest.result.RunInfo;

/** {@code --csv}: a row for each result. */
public final class CsvFile implements Report {
    private final TextOutput out;
    private final CsvColumns columns;
    private int runIndex = -1;

    public CsvFile(TextOutput out) {
        this(out, CsvColumns.ALL);
    }

    public CsvFile(TextOutput out, CsvColumns columns) {
        this.out = out;
        this.columns = columns;
        out.prepend(columns.formatHeader());
    }

    @Override
    public void begin(RunInfo run) {
        runIndex++;
    }

    @Override
    public void draft(Result result) {
        out.writeDraft(() -> columns.formatRow(runIndex, result));
    }

    @Override
    public void result(Result result) {
        out.write(columns.formatRow(runIndex, result));
    }

    @Override
    public void testEnded() {
        out.replaceDrafts();
    }

    @Override
    public void close() {
        out.close();
    }
}
