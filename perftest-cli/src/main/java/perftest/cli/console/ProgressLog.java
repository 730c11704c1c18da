package perftest.cli.console;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import perftest.analysis.Bottleneck;
import perftest.measure.DeviceEvent;
import perftest.measure.TrialVerdict;
import perftest.plan.PlannedTest;
import perftest.report.MachineDescription;
import perftest.report.Report;
import perftest.report.table.BandwidthUnit;
import perftest.report.table.ResultDetails;
import perftest.result.Observer;
import perftest.result.Progress;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.text.Decimals;

/** Logs routes, trials, skips, warnings and missed bounds to standard error, and shows the remaining time on a terminal. */
public final class ProgressLog implements Report, Observer {
    private final Terminal terminal;

    private final StandardOutputContent shown;
    private final boolean extra;
    private final BandwidthUnit unit;
    private final Set<String> loggedKeys = new HashSet<>();
    private String passLabel = "";
    private long testCount;
    private long startNs;
    private long startedCount;
    private long completedTestsNs;
    private String name = "";

    /** What standard output shows, which this log therefore omits. */
    public enum StandardOutputContent {
        NOTHING,
        ROWS,
        SUMMARY
    }

    public ProgressLog(Terminal terminal, StandardOutputContent shown, boolean extra, BandwidthUnit unit) {
        this.terminal = terminal;

        this.shown = shown;
        this.extra = extra;
        this.unit = unit;
    }

    @Override
    public void begin(RunInfo run) {
        if (extra) {
            MachineDescription.describeTuning(run.client()).ifPresent(text -> terminal.logMessage("client: " + text));
            MachineDescription.describeTuning(run.server()).ifPresent(text -> terminal.logMessage("server: " + text));
        }
    }

    @Override
    public void passStarted(int trialNumber, long pendingCount) {
        passLabel = trialNumber == 0 ? "" : "trial " + trialNumber + ": ";
        testCount = pendingCount;
        startedCount = 0;
        startNs = System.nanoTime();
    }

    /** A replayed test takes no time, so it is not counted. */
    @Override
    public void testReplayed(PlannedTest test) {}

    @Override
    public void testStarted(PlannedTest test) {
        name = test.name();
        completedTestsNs = System.nanoTime() - startNs;
        startedCount++;
        showStatus();
    }

    private void showStatus() {
        if (testCount < 2) {
            return;
        }
        String remaining = "";
        if (startedCount > 1) {
            double expectedNs = (double) completedTestsNs / (startedCount - 1) * testCount;
            remaining = formatRemainingTime(expectedNs - (double) (System.nanoTime() - startNs)) + ", ";
        }
        terminal.setStatusLine(passLabel + "[" + startedCount + "/" + testCount + "] " + remaining + name);
    }

    static String formatRemainingTime(double nanos) {
        long seconds = Math.max(1, Math.round(nanos / 1e9));
        return "about " + (seconds < 100 ? seconds + " s" : Math.round(seconds / 60.0) + " min") + " left";
    }

    @Override
    public void onConnected(String route) {
        if (shown != StandardOutputContent.SUMMARY && loggedKeys.add(route)) {
            terminal.logMessage(route);
        }
    }

    @Override
    public void onProgress(Progress progress) {

        showStatus();
    }

    @Override
    public void onTrial(int number, Column metric, double value, @Nullable TrialVerdict verdict) {
        terminal.logMessage(name + ": trial " + number + ": "
                + Decimals.formatSignificant(unit.convert(metric, value), 5) + " "
                + unit.getSymbol(metric)
                + (verdict == null
                        ? ""
                        : ", MAD " + Decimals.formatSignificant(unit.convert(metric, verdict.mad()), 3) + " ("
                                + Decimals.formatFixed(verdict.madPercent(), 2)
                                + "%), threshold " + Decimals.formatFixed(verdict.targetPercent(), 2) + "%"
                                + (verdict.steady() ? ": steady" : "")));
    }

    @Override
    public void onRetry(String reason) {
        if (shown != StandardOutputContent.SUMMARY) {
            terminal.logMessage(name + ": measuring again: " + reason);
        }
    }

    @Override
    public void onDeviceEvent(DeviceEvent event) {}

    @Override
    public void result(Result result) {
        if (shown != StandardOutputContent.SUMMARY) {
            logDetails(result);
        }
        result.describeMissedBounds().forEach(miss -> terminal.logMessage(result.getTitle() + ": " + miss));
    }

    @Override
    public void close() {}

    private void logDetails(Result result) {
        boolean showsRows = shown == StandardOutputContent.ROWS;
        if (result.status() == Status.SKIPPED || (result.status() == Status.FAILED && !showsRows)) {
            terminal.logMessage(result.name()
                    + (result.status() == Status.SKIPPED ? ": skipped: " : ": FAILED: ")
                    + result.text(Column.REASON));
        } else if (result.status() == Status.OK && !showsRows) {
            ResultDetails.formatLines(result, extra, unit)
                    .forEach(line -> terminal.logMessage(result.name() + ": " + line));
        }
        if (result.text(Column.CACHED).equals("yes") && loggedKeys.add(Column.CACHED.key())) {
            terminal.logMessage(result.name()
                    + ": served from cache, as is every row that -X marks so: the payload never reaches the peer's"
                    + " CPU; use a two-sided test without -D zcopy to transfer it");
        }
        if (!extra && isBottleneckNotable(result)) {
            terminal.logMessage(result.name() + ": " + result.describeLimit());
        }
        result.getWarnings().forEach(note -> terminal.logMessage(result.name() + ": " + note));
    }

    /** A CPU bottleneck is expected within one host, and a pacing bottleneck in a paced test. */
    private static boolean isBottleneckNotable(Result result) {
        String bottleneck = result.text(Column.LIMITED_BY);
        boolean leavesHost =
                result.has(Column.INTERFACE) && !result.text(Column.INTERFACE).equals("lo");
        return !bottleneck.isEmpty()
                && !bottleneck.equals(Bottleneck.Cause.PACING.getKey())
                && (leavesHost || !bottleneck.endsWith("-cpu"));
    }
}
