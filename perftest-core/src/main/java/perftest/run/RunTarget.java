package perftest.run;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import perftest.plan.PlannedTest;
import perftest.report.Report;
import perftest.result.Result;

/** Executes the tests of a run: against one server, or between pairs of hosts. */
public interface RunTarget {
    /** The machine descriptions for the header of the reports. Those that do not apply are empty. */
    record Machines(Map<String, String> server, List<Map<String, String>> hosts) {}

    /** The trials of one test, between which other tests may run. */
    interface TrialSequence {
        /** Measures the next trial. Returns the test's results, or an empty list if it needs another trial. */
        List<Result> runTrial();

        /** Ends the test after at least one trial, and returns its partial results. */
        List<Result> interrupt();
    }

    /** Called once, before the first test. Not called if a resumed run has no test left to measure. */
    Machines connect();

    /** Runs {@code test}, and passes its progress and results to {@code report}. */
    void runTest(PlannedTest test, Report report);

    /** Returns {@code test} as a sequence of trials, which pass only their progress to {@code report}. */
    default TrialSequence createTrialSequence(PlannedTest test, Report report) {
        throw new UnsupportedOperationException("this target cannot interleave tests");
    }

    /** Returns the number of results that {@code test} has if all of it is measured. */
    default long getResultCount(PlannedTest test) {
        return test.plan().getResultCount();
    }

    /** Returns why no further test can run, or empty if one can. */
    default Optional<String> getAbortReason() {
        return Optional.empty();
    }
}
