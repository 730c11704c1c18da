package perftest.report.table;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import perftest.io.TextOutput;
import perftest.plan.PlannedTest;
import perftest.report.Report;
import perftest.result.Progress;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.spec.LatencyKind;
import perftest.text.Decimals;
import perftest.text.Names;
import perftest.text.Text;
import perftest.text.Units;

/** {@code --brief}: a line for each result within 80 columns, with units beside the values. */
public final class BriefTable implements Report {
    private static final int MAX_NAME_WIDTH = 30;

    private final TextOutput out;
    private final TableStyle style;
    private final int nameWidth;
    private @Nullable ProgressFormatter progressFormatter;
    private boolean isHeadingPending;

    public BriefTable(TextOutput out, TableStyle style) {
        this.out = out;
        this.style = style;
        nameWidth = Math.min(MAX_NAME_WIDTH, style.maxNameWidth());
    }

    @Override
    public void testStarted(PlannedTest test) {
        isHeadingPending = true;
        progressFormatter = new ProgressFormatter(test.plan().flows(), style.unit());
    }

    @Override
    public void onProgress(Progress progress) {
        if (style.finalOnly() || progress.sum().isEmpty() || progressFormatter == null) {
            return;
        }
        String heading = isHeadingPending ? progressFormatter.formatHeading() : "";
        isHeadingPending &= !out.offer(heading
                + progressFormatter.formatRow(
                        progress.nameSuffix(), progress.sum().get()));
    }

    @Override
    public void result(Result result) {
        if (result.status() == Status.SKIPPED) {
            return;
        }
        String prefix = Text.padRight(Text.truncateStart(result.name(), Math.max(nameWidth, 4)), nameWidth) + "  ";
        List<String> lines = new ArrayList<>();
        if (result.status() == Status.FAILED) {
            lines.addAll(Text.wrap(prefix + "FAILED: " + result.text(Column.REASON), Text.WIDTH, nameWidth + 2));
        } else {
            // The percentiles' errors are omitted before the percentiles are.
            String percentiles = formatPercentiles(result, true);
            String row = joinWithinWidth(prefix, listItems(result, percentiles));
            lines.add(
                    row.contains(percentiles)
                            ? row
                            : joinWithinWidth(prefix, listItems(result, formatPercentiles(result, false))));
            ResultDetails.formatVerdict(result).ifPresent(line -> lines.addAll(Text.wrap("  " + line, Text.WIDTH, 4)));
            for (String detail :
                    style.extra() ? ResultDetails.formatLines(result, true, style.unit()) : List.<String>of()) {
                lines.addAll(Text.wrap("  " + detail, Text.WIDTH, 4));
            }
        }
        out.write(String.join("\n", lines) + "\n");
    }

    private static String joinWithinWidth(String prefix, List<String> items) {
        while (items.size() > 1 && Text.getWidth(prefix + String.join(", ", items)) > Text.WIDTH) {
            items.removeLast();
        }
        return prefix + String.join(", ", items);
    }

    private static String formatPercentiles(Result result, boolean withErrors) {
        return !result.has(Column.P99_US)
                ? ""
                : "median " + Units.formatMicros(result.number(Column.P50_US))
                        + (withErrors ? formatError(result, Column.P50_CI95_US, Column.P50_US) : "") + ", p99 "
                        + Units.formatMicros(result.number(Column.P99_US))
                        + (withErrors ? formatError(result, Column.P99_CI95_US, Column.P99_US) : "");
    }

    /** Returns {@code error} as a percentage of {@code value}, or an empty string if it is absent. */
    private static String formatError(Result result, Column error, Column value) {
        double percent = 100 * result.number(error) / result.number(value);
        return Double.isFinite(percent) ? " ± " + Decimals.formatSignificant(percent, 2) + "%" : "";
    }

    /** Returns the line's items by descending priority; the last ones are dropped if the line is too long. */
    private List<String> listItems(Result result, String percentiles) {
        List<String> items = new ArrayList<>();
        String bandwidth = style.unit().format(BandwidthUnit.BITS.convert(result.number(Column.BANDWIDTH_MIB_S)));
        String rate = Units.formatMessageRate(result.number(Column.RATE_MSG_S));
        String error = formatError(result, Column.TRIAL_CI95, Column.TRIAL_MEAN);
        boolean isLatency = result.isLatency();
        boolean byRate = result.text(Column.TRIAL_METRIC).equals(Column.RATE_MSG_S.key());
        String latencySuffix =
                result.text(Column.LATENCY_KIND).equals(Names.of(LatencyKind.HALF_RTT)) ? " one way" : " round trip";
        items.add(
                isLatency
                        ? Units.formatMicros(result.number(Column.MEAN_US)) + error + latencySuffix
                        : (byRate ? rate : bandwidth) + error);
        ResultDetails.describeMarks(result).ifPresent(items::add);
        boolean isMultiplexed = result.has(Column.CONNECTION_MIN_PERCENT);
        // The rate is the main result at full load, and the percentiles are at a target rate.
        boolean isRatePrimary = isLatency && isMultiplexed && !result.has(Column.TARGET_RATE_MSG_S);
        if (isRatePrimary) {
            items.add(rate);
        }
        if (result.has(Column.REORDERED)) {
            items.add(ResultDetails.formatLossPercent(result) + " lost");
        }
        if (result.number(Column.RECEIVER_DROPS) > 0) {
            double dropPercent = 100 * result.number(Column.RECEIVER_DROPS) / result.number(Column.SENT);
            items.add(Decimals.formatSignificant(dropPercent, 3) + "% socket drops");
        }
        if (result.text(Column.CACHED).equals("yes")) {
            items.add("from cache");
        }
        if (result.has(Column.JITTER_US)) {
            items.add("jitter " + Units.formatMicros(result.number(Column.JITTER_US)));
        }
        if (result.has(Column.LIMITED_BY)) {
            items.add("limited by " + result.text(Column.LIMITED_BY));
        }
        if (isLatency && result.has(Column.P99_US)) {
            items.add(percentiles);
        }
        if (result.number(Column.RETRANSMIT_PERCENT) > 0) {
            items.add(Decimals.formatSignificant(result.number(Column.RETRANSMIT_PERCENT), 2) + "% retrans");
        }
        if (!byRate && !isRatePrimary) {
            items.add(rate);
        }
        if (isMultiplexed) {
            items.add(ResultDetails.formatConnectionShares(result));
        }
        return items;
    }

    @Override
    public void close() {
        out.close();
    }
}
