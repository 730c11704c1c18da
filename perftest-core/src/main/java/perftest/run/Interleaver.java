package perftest.run;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import perftest.report.Report;
import perftest.result.Result;

/** {@code --interleave}: measures the first trial of every test, then the second, until every test has ended. */
final class Interleaver {
    /** Each test holds about 10 KB of measurements or results until the end of the run. */
    static final int MAX_TESTS = 10_000;

    private final RunTarget target;
    private final Report reports;
    private final ResultSequencer sequencer;
    private final BooleanSupplier canContinue;

    private record ActiveTest(IndexedTest test, RunTarget.TrialSequence trials) {}

    Interleaver(RunTarget target, Report reports, ResultSequencer sequencer, BooleanSupplier canContinue) {
        this.target = target;
        this.reports = reports;
        this.sequencer = sequencer;
        this.canContinue = canContinue;
    }

    /** Returns the number of tests that started. If the run ends early, those that are unfinished are partial. */
    long run(List<IndexedTest> tests) {
        Deque<ActiveTest> current = new ArrayDeque<>();
        tests.forEach(test -> current.add(new ActiveTest(test, target.createTrialSequence(test.test(), reports))));
        long startedCount = 0;
        for (int trialNumber = 1; !current.isEmpty() && canContinue.getAsBoolean(); trialNumber++) {
            reports.passStarted(trialNumber, current.size());
            Deque<ActiveTest> unfinished = runPass(current);
            if (trialNumber == 1) {
                startedCount = (long) tests.size() - current.size();
                current.clear();
            }
            unfinished.reversed().forEach(current::addFirst);
        }
        if (startedCount > 0) {
            current.forEach(active -> sequencer.addResults(active.test, active.trials.interrupt()));
        }
        return startedCount;
    }

    /** Removes each test from {@code queue} as it runs a trial of it, and returns those that need another trial. */
    private Deque<ActiveTest> runPass(Deque<ActiveTest> queue) {
        Deque<ActiveTest> unfinished = new ArrayDeque<>();
        while (!queue.isEmpty() && canContinue.getAsBoolean()) {
            ActiveTest active = queue.remove();
            if (unfinished.isEmpty()) {
                sequencer.replayBefore(active.test.index());
            }
            reports.testStarted(active.test.test());
            List<Result> results = active.trials.runTrial();
            if (results.isEmpty()) {
                unfinished.add(active);
            } else {
                sequencer.addResults(active.test, results);
            }
        }
        return unfinished;
    }
}
