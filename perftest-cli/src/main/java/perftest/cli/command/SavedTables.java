package perftest.cli.command;

import java.util.List;
import java.util.stream.Stream;
import perftest.cli.console.ClusterLog;
import perftest.cli.console.ProgressLog;
import perftest.cli.console.ProgressLog.StandardOutputContent;
import perftest.cli.console.Terminal;
import perftest.plan.PlannedTest;
import perftest.plan.SavedTests;
import perftest.report.CompositeReport;
import perftest.report.LinkCheck;
import perftest.report.Report;
import perftest.report.file.SavedRun;
import perftest.report.table.CheckScreen;
import perftest.result.Result;

/** Prints saved runs by passing their results to the tables and logs of a live run. */
record SavedTables(List<SavedRun> runs, TableOptions options, Terminal terminal) {
    /** Refuses the options that the live runs would have refused. */
    void validate() {
        for (SavedRun saved : runs) {
            options.validate(options.csvTable
                    && streamTests(List.of(saved))
                                    .map(test -> test.plan()
                                            .getPrimaryFlow()
                                            .report()
                                            .percentile())
                                    .distinct()
                                    .count()
                            > 1);
        }
    }

    /** Prints one table of the runs against a server, then one of the cluster runs, then each check's screen. */
    void printTables() {
        List<SavedRun> tableRuns = runs.stream()
                .filter(saved -> options.hasRowStyle()
                        || CheckCommand.restoreCheck(saved.run()).isEmpty())
                .toList();
        printTests(tableRuns.stream().filter(saved -> !isCluster(saved)).toList());
        printPairs(tableRuns.stream().filter(SavedTables::isCluster).toList());
        if (!options.hasRowStyle()) {
            runs.forEach(saved -> CheckCommand.restoreCheck(saved.run()).ifPresent(check -> printCheck(saved, check)));
        }
    }

    private static boolean isCluster(SavedRun saved) {
        return !saved.run().hosts().isEmpty();
    }

    private static Stream<PlannedTest> streamTests(List<SavedRun> savedRuns) {
        return savedRuns.stream().flatMap(saved -> saved.results().stream()).map(SavedTests::restoreTest);
    }

    private void printTests(List<SavedRun> savedRuns) {
        Report table = options.createTable(
                terminal,
                true,
                streamTests(savedRuns).allMatch(PlannedTest::isLatencyOnly),
                streamTests(savedRuns)
                        .mapToInt(PlannedTest::getMaxNameWidth)
                        .max()
                        .orElse(0));
        replayRuns(
                savedRuns,
                table,
                createLog(options.csvTable ? StandardOutputContent.NOTHING : StandardOutputContent.ROWS));
    }

    private void printPairs(List<SavedRun> savedRuns) {
        replayRuns(savedRuns, options.createPairTable(terminal), new ClusterLog(terminal, !options.csvTable));
    }

    private void printCheck(SavedRun saved, LinkCheck check) {
        replayRuns(
                List.of(saved),
                check,
                new CheckScreen(check, terminal.getStandardOutput()),
                createLog(options.extra ? StandardOutputContent.NOTHING : StandardOutputContent.SUMMARY));
    }

    private Report createLog(StandardOutputContent shown) {
        return new ProgressLog(terminal, shown, options.extra, options.unit);
    }

    private void replayRuns(List<SavedRun> savedRuns, Report... targets) {
        try (CompositeReport reports = new CompositeReport(() -> {})) {
            Stream.of(targets).forEach(reports::add);
            savedRuns.forEach(saved -> replayRun(saved, reports));
        }
    }

    private void replayRun(SavedRun saved, Report report) {
        report.begin(saved.run());
        Result previous = null;
        for (Result result : saved.results()) {
            boolean continuesPairs =
                    isCluster(saved) && previous != null && previous.levels().equals(result.levels());
            // UCX's table leaves the only test of a run unnamed once it has started; without -f, its row keeps the
            // name.
            boolean keepsName =
                    result.levels().isEmpty() && !isCluster(saved) && !options.finalOnly && !options.csvTable;
            if (!continuesPairs && !keepsName) {
                report.testEnded();
                report.testStarted(SavedTests.restoreTest(result));
            }
            report.result(result);
            previous = result;
        }
        report.testEnded();
    }
}
