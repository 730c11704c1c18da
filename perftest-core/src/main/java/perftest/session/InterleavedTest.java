package perftest.session;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import perftest.analysis.Conditions;
import perftest.analysis.CpuPlacement;
import perftest.analysis.Disturbances;
import perftest.analysis.RetryBudget;
import perftest.analysis.TrialSource;
import perftest.measure.Measurement;
import perftest.plan.Applicability;
import perftest.plan.PlannedTest;
import perftest.result.Result;
import perftest.result.RunContext;
import perftest.session.Trials.Outcome;
import perftest.spec.Failure;

/** A test that is set up, warmed up and closed for each trial, so that other tests can run between its trials. */
public final class InterleavedTest {
    private final TestRunner runner;
    private final PlannedTest test;
    private final Supplier<TrialSource> opener;
    private final RunContext context;
    private final RetryBudget budget;
    private final Trials trials;
    private List<Conditions> conditions = List.of();

    /** The placement of the first trial in which the CPUs had moved, or else of the latest trial. */
    private Optional<CpuPlacement> placement = Optional.empty();

    /** @param moved the placement, if it disturbed a trial that can be measured again */
    private record Attempt(
            List<Measurement> trial,
            List<Conditions> conditions,
            Optional<CpuPlacement> placement,
            Optional<CpuPlacement> moved) {}

    InterleavedTest(
            TestRunner runner, PlannedTest test, Supplier<TrialSource> opener, RunContext context, RetryBudget budget) {
        this.runner = runner;
        this.test = test;
        this.opener = opener;
        this.context = context;
        this.budget = budget;
        trials = new Trials(test.plan(), context, budget, 0);
    }

    /** Measures the next trial. Returns the outcome if that ended the test, and empty if it needs another trial. */
    public Optional<Outcome> runTrial() {
        try {
            Applicability.check(test.plan());
            long startNs = context.clock().nanoTime();
            Attempt attempt = measureWithRetries();
            trials.addTrial(attempt.trial, context.clock().nanoTime() - startNs);
            if (!attempt.trial.isEmpty()) {
                conditions = Conditions.mergeAll(conditions, attempt.conditions);
                placement = placement.filter(CpuPlacement::hasMoved).or(attempt::placement);
            }
        } catch (Failure failure) {
            Outcome failed = runner.createFailedOutcome(test, failure);
            return Optional.of(
                    (context.isStopRequested() || failed.loss() != null) && trials.hasMeasurement()
                            ? new Outcome(interrupt(), failed.loss())
                            : failed);
        }
        if (trials.isFinished()) {
            return Optional.of(new Outcome(buildResults(), null));
        }
        trials.compressLatest();
        return Optional.empty();
    }

    /** Ends a test that has at least one trial, and returns its partial results. */
    public List<Result> interrupt() {
        trials.interrupt();
        return buildResults();
    }

    private List<Result> buildResults() {
        return trials.buildResults(test, runner.getHostColumns(test), conditions, placement);
    }

    /** Retries while the CPU placement differs from the run's. An interrupted retry returns the earlier attempt. */
    private Attempt measureWithRetries() {
        long startNs = context.clock().nanoTime();
        Attempt current = measureOnce();
        long expectedNs = context.clock().nanoTime() - startNs;
        RetryBudget.Retries retries = budget.newRetries(test.plan());
        while (current.moved.isPresent() && runner.awaitPlacement(current.moved.get(), retries, expectedNs)) {
            Attempt next = retries.run(this::measureOnce);
            current = context.isStopRequested() ? current : next;
        }
        return current;
    }

    private Attempt measureOnce() {
        try (TrialSource source = opener.get()) {
            List<Measurement> trial = trials.measureTrial(source);
            List<Conditions> trialConditions = source.finish();
            Optional<CpuPlacement> moved = source.getPlacement()
                    .filter(cpus -> source.getSpareNs() > 0
                            && IntStream.range(0, trial.size())
                                    .anyMatch(part -> Disturbances.isPlacementDisturbed(
                                            test.plan().getResultFlow(part), trial.get(part), cpus)));
            return new Attempt(trial, trialConditions, source.getPlacement(), moved);
        }
    }
}
