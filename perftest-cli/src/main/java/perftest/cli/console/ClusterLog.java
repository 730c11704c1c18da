package perftest.cli.console;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import perftest.analysis.PairVerdict;
import perftest.cluster.Coordinator;
import perftest.plan.PlannedTest;
import perftest.report.PairMatrixCollector;
import perftest.report.Report;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.text.Units;

/** Logs a cluster run to standard error. The line count is bounded for any number of pairs. */
public final class ClusterLog implements Report, Coordinator.Log {
    private static final int MAX_LINES_PER_KIND = 5;

    /** The minimum time between progress lines when there is no status line. */
    private static final long PROGRESS_INTERVAL_NS = 10 * Units.SECOND_NS;

    private final Terminal terminal;

    private final boolean verdictIsShown;
    private final PairMatrixCollector matrices;
    private final Set<String> loggedWarnings = new HashSet<>();
    private final Map<String, Long> lineCountsByKind = new LinkedHashMap<>();
    private long testCount;
    private long startedCount;
    private String testName = "";
    private long startNs;
    private long lastLoggedNs;

    /** @param verdictIsShown whether the table on standard output shows the verdicts */
    public ClusterLog(Terminal terminal, boolean verdictIsShown) {
        this.verdictIsShown = verdictIsShown;
        matrices = new PairMatrixCollector(
                matrix -> PairVerdict.of(matrix).forEach(line -> terminal.logMessage(matrix.name + ": " + line)));
        this.terminal = terminal;
    }

    @Override
    public void passStarted(int trialNumber, long pendingCount) {
        testCount = pendingCount;
    }

    @Override
    public void testReplayed(PlannedTest test) {
        testName = test.name();
    }

    @Override
    public void testStarted(PlannedTest test) {
        testName = test.name();
        startedCount++;
        startNs = System.nanoTime();
        lastLoggedNs = startNs - PROGRESS_INTERVAL_NS;
    }

    @Override
    public void onRoundStarted(int round, int rounds) {
        long nowNs = System.nanoTime();
        String remaining = round == 0
                ? ""
                : ", " + ProgressLog.formatRemainingTime((double) (nowNs - startNs) / round * (rounds - round));
        String line = (testCount > 1 ? "[" + startedCount + "/" + testCount + "] " : "") + testName + ": round "
                + (round + 1) + " of " + rounds + remaining;
        terminal.setStatusLine(line);
        if (!terminal.hasStatusLine() && nowNs - lastLoggedNs >= PROGRESS_INTERVAL_NS) {
            lastLoggedNs = nowNs;
            terminal.logMessage(line);
        }
    }

    @Override
    public void onRetest(String pair) {
        terminal.setStatusLine(testName + ": retesting " + pair + " in isolation");
        if (!terminal.hasStatusLine()) {
            logLimited("pairs were retested", testName + ": retesting " + pair + " in isolation");
        }
    }

    @Override
    public void onWarning(String line) {
        if (loggedWarnings.add(line)) {
            terminal.logMessage(line);
        }
    }

    @Override
    public void result(Result result) {
        if (!verdictIsShown) {
            matrices.add(result);
        }
        if (result.status() == Status.SKIPPED && !result.isPair()) {
            terminal.logMessage(result.name() + ": skipped: " + result.text(Column.REASON));
        }
        result.getWarnings().stream()
                .filter(note -> !(result.isTotal() && verdictIsShown))
                .forEach(note -> logLimited("notes are in the result files", result.getTitle() + ": " + note));
        if (result.status() == Status.OK) {
            result.describeMissedBounds()
                    .forEach(miss -> logLimited("bounds were missed", result.getTitle() + ": " + miss));
        }
    }

    private void logLimited(String kind, String line) {
        if (lineCountsByKind.merge(kind, 1L, Long::sum) <= MAX_LINES_PER_KIND) {
            terminal.logMessage(line);
        }
    }

    @Override
    public void close() {}

    @Override
    public void testEnded() {
        lineCountsByKind.forEach((kind, count) -> {
            if (count > MAX_LINES_PER_KIND) {
                terminal.logMessage(testName + ": " + (count - MAX_LINES_PER_KIND) + " more " + kind);
            }
        });
        lineCountsByKind.clear();
        matrices.flush();
        terminal.setStatusLine("");
    }
}
