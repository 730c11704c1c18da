package perftest.session;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import perftest.analysis.CpuPlacement;
import perftest.analysis.Disturbances;
import perftest.analysis.ResultBuilder;
import perftest.analysis.RetryBudget;
import perftest.analysis.TrialSource;
import perftest.control.PeerLostException;
import perftest.plan.Applicability;
import perftest.plan.PlannedTest;
import perftest.platform.MachineInfo;
import perftest.result.Result;
import perftest.result.RunContext;
import perftest.session.Trials.Outcome;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.text.Units;

/** Runs the tests of one run. It retries a test whose CPU placement differed from the other tests'. */
public final class TestRunner {
    /** The guest cannot ask for a placement, so it polls for the host to restore it. */
    private static final long PROBE_INTERVAL_NS = 10 * Units.MILLISECOND_NS;

    private static final int MAX_PROBES = 50;

    private final Map<String, String> serverMachine;
    private final RunContext context;
    private final RetryBudget budget;

    /** @param moved the placement, if it disturbed a test that can be run again */
    private record Attempt(Outcome outcome, Optional<CpuPlacement> moved) {
        Result getFirst() {
            return outcome.results().getFirst();
        }
    }

    /** @param serverMachine the description of the server's machine; empty for tests that need none */
    public TestRunner(Map<String, String> serverMachine, RunContext context) {
        this.serverMachine = serverMachine;
        this.context = context;
        budget = new RetryBudget(context.clock());
    }

    /** @param opener sets the test up, after the applicability check */
    public Outcome run(PlannedTest test, Supplier<TrialSource> opener) {
        long startNs = context.clock().nanoTime();
        Attempt current = runOnce(test, opener, 0);
        long expectedNs = context.clock().nanoTime() - startNs;
        RetryBudget.Retries retries = budget.newRetries(test.plan());
        while (current.moved.isPresent() && awaitPlacement(current.moved.get(), retries, expectedNs)) {
            long attemptCount = (long) current.getFirst().number(Column.ATTEMPTS);
            Attempt next = retries.run(() -> runOnce(test, opener, attemptCount));
            if (context.isStopRequested() && !next.getFirst().isComplete()) {
                return new Outcome(current.outcome.results(), next.outcome.loss());
            }
            current = next;
        }
        return current.outcome;
    }

    /** Returns {@code test} with no trial measured yet. It calls {@code opener} for each trial. */
    public InterleavedTest createInterleaved(PlannedTest test, Supplier<TrialSource> opener) {
        return new InterleavedTest(this, test, opener, context, budget);
    }

    /** Returns whether the CPUs are back in the run's placement, with time left to measure again. If so, reports a retry. */
    boolean awaitPlacement(CpuPlacement placement, RetryBudget.Retries retries, long expectedNs) {
        for (int probeCount = 0; probeCount < MAX_PROBES; probeCount++) {
            if (context.isStopRequested() || !retries.allows(expectedNs)) {
                return false;
            }
            long pauseNs = probeCount == 0 ? 0 : PROBE_INTERVAL_NS;
            if (budget.charge(() -> {
                LockSupport.parkNanos(pauseNs);
                return placement.isRestored().getAsBoolean();
            })) {
                context.listener().onRetry("the CPU placement changed");
                return true;
            }
        }
        return false;
    }

    private Attempt runOnce(PlannedTest test, Supplier<TrialSource> opener, long attemptCount) {

        try {
            Applicability.check(test.plan());
            try (TrialSource source = opener.get()) {
                List<Result> results = new Trials(test.plan(), context, budget, attemptCount)
                        .measure(test, getHostColumns(test), source);
                boolean canRetry = source.getSpareNs() > 0
                        && results.stream()
                                .anyMatch(
                                        result -> result.text(Column.DISTURBED).contains(Disturbances.PLACEMENT));
                return new Attempt(
                        new Outcome(results, null), source.getPlacement().filter(_ -> canRetry));
            }
        } catch (Failure failure) {
            return new Attempt(createFailedOutcome(test, failure), Optional.empty());
        }
    }

    Outcome createFailedOutcome(PlannedTest test, Failure failure) {
        Failure cause = failure;
        for (Throwable suppressed : failure.getSuppressed()) {
            cause = suppressed instanceof Failure closeFailure && !(cause instanceof PeerLostException)
                    ? closeFailure
                    : cause;
        }
        Result result = new ResultBuilder(
                        test.path(), test.name(), test.plan(), test.plan().getPrimaryFlow(), getHostColumns(test))
                .buildNotRun(cause);
        return new Outcome(List.of(result), cause instanceof PeerLostException loss ? loss : null);
    }

    Map<Column, String> getHostColumns(PlannedTest test) {
        Map<Column, String> hosts = new EnumMap<>(Map.of(Column.CLIENT_HOST, MachineInfo.getHostName()));
        hosts.put(Column.SERVER_HOST, test.plan().runsOnDevice() ? "" : serverMachine.getOrDefault("host", ""));
        hosts.values().removeIf(String::isEmpty);
        return hosts;
    }
}
