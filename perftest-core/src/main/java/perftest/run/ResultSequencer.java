package perftest.run;

import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import perftest.plan.PlannedTest;
import perftest.report.CompositeReport;
import perftest.report.Report;
import perftest.result.Result;

/** Saves each new result at once, and passes the kept and the new results to the reports in plan order. */
final class ResultSequencer {
    private final Report reports;
    private final Resumption resumption;

    /** Advances only to a kept test, so a run without one does not create its tests twice. */
    private final Iterator<IndexedTest> planIterator;

    /** The interleaved tests that finished before an earlier one of the plan. */
    private final NavigableMap<Long, FinishedTest> waitingTests = new TreeMap<>();

    private long nextKeptIndex;

    private record FinishedTest(PlannedTest test, List<Result> results) {}

    ResultSequencer(RunPlan plan, Resumption resumption, Report reports) {
        this.reports = reports;
        this.resumption = resumption;
        planIterator = plan.streamTests().iterator();
        nextKeptIndex = resumption.findNextKeptIndex(0);
    }

    /** Returns the report for the events of a test that runs after all earlier ones of the plan have ended. */
    Report createTestReport(long testIndex) {
        replayBefore(testIndex);
        // The caller's reports handle their own write errors.
        CompositeReport testReport = new CompositeReport(() -> {});
        testReport.add(new Report() {
            @Override
            public void result(Result result) {
                saveResult(testIndex, result);
            }

            @Override
            public void close() {}
        });
        testReport.add(reports);
        return testReport;
    }

    /** Saves the results of an interleaved test, and holds them for {@link #replayBefore}. */
    void addResults(IndexedTest test, List<Result> results) {
        results.forEach(result -> saveResult(test.index(), result));
        waitingTests.put(test.index(), new FinishedTest(test.test(), results));
    }

    private void saveResult(long testIndex, Result result) {
        reports.save(testIndex, result);
        reports.flush();
        reports.commit(testIndex, result);
    }

    /** Reports the kept and the waiting tests whose index is less than {@code endIndex}. */
    void replayBefore(long endIndex) {
        while (true) {
            long nextWaitingIndex = waitingTests.isEmpty() ? Long.MAX_VALUE : waitingTests.firstKey();
            if (Math.min(nextKeptIndex, nextWaitingIndex) >= endIndex) {
                return;
            } else if (nextWaitingIndex < nextKeptIndex) {
                FinishedTest finished = waitingTests.pollFirstEntry().getValue();
                replay(finished.test, finished.results.stream());
            } else {
                IndexedTest kept = planIterator.next();
                if (kept.index() == nextKeptIndex) {
                    replay(kept.test(), resumption.streamResults(nextKeptIndex));
                    nextKeptIndex = resumption.findNextKeptIndex(nextKeptIndex + 1);
                }
            }
        }
    }

    private void replay(PlannedTest test, Stream<Result> results) {
        reports.testReplayed(test);
        results.forEachOrdered(reports::result);
        reports.testEnded();
    }
}
