package perftest.session;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import perftest.analysis.Conditions;
import perftest.analysis.CpuPlacement;
import perftest.analysis.Disturbances;
import perftest.analysis.ResultBuilder;
import perftest.analysis.RetryBudget;
import perftest.analysis.TrialConvergence;
import perftest.analysis.TrialHistory;
import perftest.analysis.TrialSource;
import perftest.control.PeerLostException;
import perftest.measure.DeliveryCounts;
import perftest.measure.Measurement;
import perftest.measure.TrialVerdict;
import perftest.plan.Applicability;
import perftest.plan.FlowPlan;
import perftest.plan.PlannedTest;
import perftest.plan.Repetition;
import perftest.plan.TestPlan;
import perftest.result.Observer;
import perftest.result.Result;
import perftest.result.RunContext;
import perftest.result.Trial;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.text.Decimals;
import perftest.text.Units;

/** Runs a test's trials on a {@link TrialSource}, and builds its results. */
public final class Trials {

    private final TestPlan testPlan;
    private final RunContext context;
    private final RetryBudget budget;
    private final @Nullable TrialConvergence convergence;

    /** For each reported trial, the summary values of each of the test's results. */
    private final Deque<List<Trial>> summaries = new ArrayDeque<>();
    /** The reported trials; if none can be dropped later, they are summed into one. */
    private final Deque<StoredTrial> measurements = new ArrayDeque<>();

    private final List<String> warnings = new ArrayList<>();

    private long attemptCount;
    private int trialCount;
    private long elapsedNs;
    private boolean isPartial;
    private boolean isFinished;

    /** @param attemptCount the trials of the test's earlier, discarded runs */
    Trials(TestPlan testPlan, RunContext context, RetryBudget budget, long attemptCount) {
        this.testPlan = testPlan;
        this.context = context;
        this.budget = budget;
        this.attemptCount = attemptCount;
        convergence = testPlan.getDuration().repetition() instanceof Repetition.UntilSteady rule
                ? new TrialConvergence(rule)
                : null;
    }

    /** A test's results, and the loss of the peer if that ended the test. */
    public record Outcome(List<Result> results, @Nullable PeerLostException loss) {}

    /** Runs a test that needs no server, such as a {@code CopyTest}. {@code opener} sets it up. */
    public static Outcome run(
            PlannedTest test, Supplier<TrialSource> opener, Observer listener, BooleanSupplier stopRequest) {
        return new TestRunner(Map.of(), RunContext.of(stopRequest).withListener(listener)).run(test, opener);
    }

    /** Runs all trials on one source. */
    List<Result> measure(PlannedTest test, Map<Column, String> hosts, TrialSource source) {
        while (!isFinished) {
            long startNs = context.clock().nanoTime();
            List<Measurement> trial = measureTrial(source);
            addTrial(trial, context.clock().nanoTime() - startNs);
        }
        List<Conditions> conditions = source.finish();
        return buildResults(test, hosts, conditions, source.getPlacement());
    }

    List<Result> buildResults(
            PlannedTest test,
            Map<Column, String> hosts,
            List<Conditions> conditions,
            Optional<CpuPlacement> placement) {
        List<Measurement> totals =
                measurements.stream().map(StoredTrial::load).reduce(Trials::sum).orElseThrow();
        List<Result> results = new ArrayList<>();
        for (int part = 0; part < totals.size(); part++) {
            results.add(new ResultBuilder(test.path(), test.name(), testPlan, testPlan.getResultFlow(part), hosts)
                    .buildMeasured(
                            totals.get(part),
                            new TrialHistory(getTrials(part), attemptCount, isPartial, placement),
                            conditions.get(part).withNotes(warnings)));
        }
        return results;
    }

    boolean isFinished() {
        return isFinished;
    }

    boolean hasMeasurement() {
        return !measurements.isEmpty();
    }

    /** Compresses the latest measurement, which must wait while other tests run. */
    void compressLatest() {
        measurements.add(measurements.removeLast().compress());
    }

    /** Ends the test with the trials so far. */
    void interrupt() {
        isPartial = true;
        isFinished = true;
        warnings.add("interrupted: this is a partial result");
    }

    /**
     * Adds the value of {@link #measureTrial}, and decides whether the test is finished.
     *
     * @param trialNs the time that it took, with its warm-up and retries
     */
    void addTrial(List<Measurement> trial, long trialNs) {
        trialCount++;
        elapsedNs += trialNs;
        boolean interrupted = context.isStopRequested();
        OptionalInt empty = IntStream.range(0, trial.size())
                .filter(part -> trial.get(part).total().iterations() == 0)
                .findFirst();
        if (trial.isEmpty() || empty.isPresent()) {
            if (!interrupted || trialCount == 1) {
                throw new Failure(
                        interrupted
                                ? "interrupted before anything was measured"
                                : describeEmptyTrial(
                                        testPlan.getResultFlow(empty.getAsInt()), trial.get(empty.getAsInt())));
            }
        } else {
            summaries.add(IntStream.range(0, trial.size())
                    .mapToObj(part -> Trial.of(testPlan.getResultFlow(part), trial.get(part)))
                    .toList());
            measurements.add(new StoredTrial.Plain(
                    convergence != null || measurements.isEmpty()
                            ? trial
                            : sum(measurements.remove().load(), trial)));
        }
        if (interrupted) {
            interrupt();
        } else if (convergence != null) {
            evaluateConvergence(convergence);
        } else if (testPlan.getDuration().repetition() instanceof Repetition.Fixed(int plannedCount)) {
            isFinished = trialCount >= plannedCount;
            if (plannedCount > 1) {
                reportTrial(null);
            }
        }
    }

    private void evaluateConvergence(TrialConvergence rule) {
        if (summaries.size() > TrialConvergence.getReportedCount(trialCount)) {
            summaries.remove();
            measurements.remove();
        }
        TrialVerdict verdict = rule.evaluateTrial(
                trialCount,
                elapsedNs,
                Trial.getValues(getTrials(0), testPlan.getPrimaryFlow().getTrialMetric()));
        reportTrial(verdict);
        if (verdict.timedOut()) {
            warnings.add("not steady after "
                    + Units.formatDuration(rule.getLimitNs()) + ": MAD is "
                    + Decimals.formatFixed(verdict.madPercent(), 2) + "% of the median, against a target of "
                    + Decimals.formatFixed(verdict.targetPercent(), 2)
                    + "%; pin both ends, or raise --steady-limit");
        }
        isFinished = verdict.steady() || verdict.timedOut();
    }

    private void reportTrial(@Nullable TrialVerdict verdict) {
        Column metric = testPlan.getPrimaryFlow().getTrialMetric();
        context.listener()
                .onTrial(trialCount, metric, summaries.getLast().get(0).getValue(metric), verdict);
    }

    /** Returns the failure reason for an empty trial. The test's control datagrams, which are small, did arrive. */
    private static String describeEmptyTrial(FlowPlan flow, Measurement trial) {
        return "no message arrived"
                + (flow.name().isEmpty() ? "" : " in " + flow.name().substring(1)) + ", of "
                + trial.delivery().sent() + " sent; "
                + Applicability.getMtuHint(flow)
                        .map(hint -> "small datagrams pass, so probably " + hint)
                        .orElse("other datagrams pass, so a filter or a rate limit probably drops these");
    }

    /** Measures a trial, and retries while the JIT disturbs it. An interrupted retry returns the earlier attempt. */
    List<Measurement> measureTrial(TrialSource source) {
        context.listener().onTrialStarted(trialCount + 1);
        long startNs = context.clock().nanoTime();
        RetryBudget.Retries retries = budget.newRetries(testPlan);
        List<Measurement> trial = measureOnce(source, retries, hasMeasurement());
        long expectedNs = context.clock().nanoTime() - startNs;
        while (!context.isStopRequested()
                && isJitDisturbed(trial)
                && expectedNs < source.getSpareNs()
                && retries.allows(expectedNs)) {
            context.listener().onRetry("the JIT compiled during measurement");
            long retryStartNs = context.clock().nanoTime();
            List<Measurement> retry = retries.run(() -> measureOnce(source, retries, true));
            expectedNs = context.clock().nanoTime() - retryStartNs;
            trial = context.isStopRequested() ? trial : retry;
        }
        attemptCount += 1 + retries.getCount();
        return trial;
    }

    private boolean isJitDisturbed(List<Measurement> trial) {
        return IntStream.range(0, trial.size())
                .anyMatch(part -> Disturbances.isJitDisturbed(testPlan.getResultFlow(part), trial.get(part)));
    }

    /**
     * Returns an empty list if an interrupt aborted the trial, so that completed trials keep their values and counts.
     */
    private List<Measurement> measureOnce(TrialSource source, RetryBudget.Retries retries, boolean hasEarlier) {
        try {
            List<Measurement> trial = source.runTrial(retries);
            return hasEarlier && trial.stream().anyMatch(part -> part.delivery().equals(DeliveryCounts.UNKNOWN))
                    ? List.of()
                    : trial;
        } catch (Failure e) {
            if (context.isStopRequested() && hasEarlier) {
                return List.of();
            }
            throw e;
        }
    }

    private List<Trial> getTrials(int part) {
        return summaries.stream().map(trial -> trial.get(part)).toList();
    }

    private static List<Measurement> sum(List<Measurement> earlier, List<Measurement> later) {
        return IntStream.range(0, earlier.size())
                .mapToObj(part -> earlier.get(part).mergeWith(later.get(part)))
                .toList();
    }
}
