package perftest.report.table;

import java.util.List;
import perftest.io.TextOutput;
import perftest.measure.RowValues;
import perftest.plan.PlannedTest;
import perftest.report.Report;
import perftest.result.Progress;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.text.Text;

/** The table of ucx_perftest, column for column, so that its parsers keep working. */
public final class PlainTable implements Report {
    /** The width of the horizontal rules, in columns. */
    public static final int WIDTH = 108;

    private static final int LABEL_WIDTH = 10;
    private static final int[] WIDTHS = {18, 10, 9, 9, 11, 10, 11, 11};

    private final TextOutput out;
    private final TableStyle style;
    /** The extra width of the label column for long names. A label may also overlap the first number's padding. */
    private final int extraLabelWidth;

    private final String rule;
    private double percentileRank = Double.NaN;

    /**
     * Whether the test's name is still to be printed. It is deferred to the first row, since a skipped test prints
     * nothing.
     */
    private boolean isNamePending;

    private String testName = "";

    public PlainTable(TextOutput out, TableStyle style) {
        this.out = out;
        this.style = style;
        extraLabelWidth = style.finalOnly() ? Math.max(0, style.maxNameWidth() - 14) : 0;
        rule = "+" + "-".repeat(14 + extraLabelWidth)
                + "+--------------+----------+---------+---------+----------+----------+-----------+-----------+\n";
    }

    @Override
    public void testStarted(PlannedTest test) {
        testName = test.name();
        isNamePending = !test.path().isEmpty();
        writeHeadingIfChanged(test.plan().getPrimaryFlow().report().percentile());
    }

    private void writeHeadingIfChanged(double newRank) {
        if (Double.compare(percentileRank, newRank) != 0) {
            percentileRank = newRank;
            out.write(formatHeading());
        }
    }

    private String formatHeading() {
        String padding = " ".repeat(extraLabelWidth);
        return "+" + "-".repeat(14 + extraLabelWidth)
                + "+--------------+------------------------------+---------------------+-----------------------+\n"
                + "|              " + padding + "|              |"
                + (style.latencyOnly() ? "        latency (usec)        " : "       overhead (usec)        ")
                + (style.unit() == BandwidthUnit.BITS ? "|  bandwidth (Mbit/s) " : "|   bandwidth (MB/s)  ")
                + "|  message rate (msg/s) |\n"
                + rule
                + (style.finalOnly() ? "|     Test     " : "|    Stage     ") + padding + "| # iterations |"
                + Text.padRight(Text.padLeft(RowFormatter.formatRank(percentileRank) + "%ile", 9), 10)
                + "| average | overall |  average |  overall |  average  |  overall  |\n"
                + rule;
    }

    @Override
    public void onProgress(Progress progress) {
        if (!style.finalOnly()
                && out.offer((isNamePending ? formatNameLine(testName) : "")
                        + formatRow(formatLabel(progress), progress.values()) + "\n")) {
            isNamePending = false;
        }
    }

    @Override
    public void result(Result result) {
        if (result.status() == Status.SKIPPED) {
            return;
        }
        // Saved results have no start event.
        writeHeadingIfChanged(
                result.has(Column.PERCENTILE_RANK)
                        ? result.number(Column.PERCENTILE_RANK)
                        : Double.isNaN(percentileRank) ? 50 : percentileRank);
        boolean isPart = !result.name().equals(testName);
        String label = !style.finalOnly() ? "Final:" : result.levels().isEmpty() && !isPart ? "" : result.name();
        StringBuilder text =
                new StringBuilder(!style.finalOnly() && (isNamePending || isPart) ? formatNameLine(result.name()) : "");
        isNamePending = false;
        if (result.status() == Status.FAILED) {
            text.append(Text.padRight(label, LABEL_WIDTH + extraLabelWidth + 5))
                    .append(" FAILED: ")
                    .append(result.text(Column.REASON))
                    .append('\n');
        } else {
            text.append(formatRow(label, result.getRowValues()));
            text.append(
                    result.number(Column.LOST) > 0 ? "  " + ResultDetails.formatLossPercent(result) + " lost\n" : "\n");
            ResultDetails.formatLines(result, style.extra(), style.unit())
                    .forEach(line -> text.append("  ").append(line).append('\n'));
            ResultDetails.formatVerdict(result)
                    .ifPresent(line -> text.append("  ").append(line).append('\n'));
        }
        out.write(text.toString());
    }

    /** Returns UCX's {@code [thread 0]}, with the flow's name instead of "thread" if it has one. */
    private static String formatLabel(Progress progress) {
        String part = progress.nameSuffix().isEmpty()
                ? "thread"
                : progress.nameSuffix().substring(1);
        return progress.thread().isPresent()
                ? "[" + part + " " + progress.thread().getAsInt() + "]"
                : part;
    }

    private String formatNameLine(String name) {
        String start = "+" + Text.toPrintable(name);
        return start + rule.substring(Math.min(Text.getWidth(start), rule.length() - 2));
    }

    private String formatRow(String label, RowValues values) {
        List<String> numbers = RowFormatter.formatCells(values, style.unit());
        StringBuilder row = new StringBuilder(Text.padRight(label, LABEL_WIDTH + extraLabelWidth));
        int end = LABEL_WIDTH + extraLabelWidth;
        for (int i = 0; i < WIDTHS.length; i++) {
            String number = style.grouped() ? RowFormatter.groupThousands(numbers.get(i)) : numbers.get(i);
            end += WIDTHS[i] + (i == 0 ? 0 : 1);
            row.append(Text.padLeft(" " + number, end - Text.getWidth(row.toString())));
        }
        return row.toString();
    }

    @Override
    public void close() {
        out.close();
    }
}
