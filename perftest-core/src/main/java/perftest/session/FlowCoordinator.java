package perftest.session;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import perftest.analysis.RetryBudget;
import perftest.engine.FlowInitiator;
import perftest.engine.FlowInitiator.TrialEnd;
import perftest.engine.MeasurementBarrier;
import perftest.engine.SampleReport;
import perftest.engine.Snapshot;
import perftest.engine.StopPolicy;
import perftest.engine.TrialRecorder;
import perftest.measure.Clock;
import perftest.measure.Deadline;
import perftest.measure.Measurement;
import perftest.measure.SampleChunk;
import perftest.measure.TrialSamples;
import perftest.plan.FlowPlan;
import perftest.result.RunContext;
import perftest.spec.Failure;
import perftest.text.Units;
import perftest.transport.Route;

/** Runs the flows of a test together from the client, whichever end initiates each, and merges what they report. */
final class FlowCoordinator {
    /** Two directions whose windows differ by more than this fraction get a warning. */
    private static final double MAX_WINDOW_DIFFERENCE = 0.1;

    /** Enough for a ramp-up, a window and a drain on a slow path. */
    private static final long SECOND_WINDOW_NS = 30 * Units.SECOND_NS;

    /** After a stop request, samples are read for no longer, so that the result is written before the process exits. */
    private static final long STOPPED_SAMPLE_READ_NS = Units.SECOND_NS;

    record Flow(FlowPlan plan, Route route, FlowInitiator initiator) {}

    private record Attempt(List<TrialRecorder> recorders, List<TrialEnd> ends) {
        boolean isFallConfirmedBy(Attempt later) {
            return IntStream.range(0, ends.size())
                    .anyMatch(index -> StopPolicy.FALL_FACTOR
                                    * later.ends.get(index).total().throughput().getRatePerSecond()
                            < ends.get(index).rateBeforeFall());
        }
    }

    private final List<Flow> flows;
    /** The test's own flows, which precede the loads. */
    private final int directionCount;

    private final RunContext context;
    private final @Nullable StartBarrier startBarrier;
    private final Consumer<Failure> abort;
    private final Map<Integer, String> warnings = new HashMap<>();
    private List<TrialRecorder> recorders = List.of();
    private OptionalLong durationNs = OptionalLong.empty();

    /** @param abort stops every flow */
    FlowCoordinator(
            List<Flow> flows, RunContext context, @Nullable StartBarrier startBarrier, Consumer<Failure> abort) {
        this.flows = flows;
        this.context = context;
        this.startBarrier = startBarrier;
        this.abort = abort;
        directionCount =
                (int) flows.stream().filter(flow -> !flow.plan.isLoad()).count();
    }

    /** Warms the flows up sequentially, so that each observes an idle path. */
    void warmUp() {
        long maxLogBytes = context.listener().acceptsSamples() ? Units.UNLIMITED : 0;
        flows.forEach(flow -> flow.initiator.warmUp(maxLogBytes));
    }

    /**
     * Runs one trial, and returns a measurement per flow, or none if it was stopped during ramp-up. If a rate falls
     * within a window of automatic length, a second window replaces it only if the lower rate persists. An outage stays
     * in the result.
     */
    List<Measurement> measure(RetryBudget.Retries retries, LongSupplier spareNs) {
        long startNs = context.clock().nanoTime();
        Attempt first = measureOnce();
        if (first.ends.stream().anyMatch(end -> end.rateBeforeFall() > 0)
                && flows.getFirst().plan.duration().isAutomatic()
                && spareNs.getAsLong() >= SECOND_WINDOW_NS
                && retries.allows(context.clock().nanoTime() - startNs)) {
            context.listener().onRetry("the rate fell within the measurement window");
            return toMeasurements(retries.run(() -> measureAfterFall(first)));
        }
        return toMeasurements(first);
    }

    /** Measures a second window. After a stop request it returns {@code first}, which is complete. */
    private Attempt measureAfterFall(Attempt first) {
        try {
            Attempt second = measureOnce();
            return !context.isStopRequested() && first.isFallConfirmedBy(second) ? second : first;
        } catch (Failure e) {
            recorders = first.recorders;
            throw e;
        }
    }

    private Attempt measureOnce() {
        Attempt attempt = measureFlows();
        if (context.listener().acceptsSamples()) {
            IntStream.range(0, flows.size())
                    .forEach(index -> forwardSamples(flows.get(index), attempt.ends.get(index)));
        }
        return attempt;
    }

    private void forwardSamples(Flow flow, TrialEnd end) {
        Deadline deadline = Deadline.after(Clock.SYSTEM, STOPPED_SAMPLE_READ_NS);
        List<SampleChunk> chunks;
        do {
            chunks = flow.initiator.readSamples();
            chunks.forEach(chunk ->
                    context.listener().onSamples(new TrialSamples(flow.plan.name(), end.startEpochMs(), chunk)));
        } while (!chunks.isEmpty() && !(context.isStopRequested() && deadline.hasExpired()));
    }

    private Attempt measureFlows() {
        recorders = flows.stream()
                .map(flow -> new TrialRecorder(flow.plan, flow.route, flow.plan.threads()))
                .toList();
        ProgressMerger progress = new ProgressMerger(context.listener(), directionCount);
        if (flows.size() == 1 && startBarrier == null) {
            return new Attempt(recorders, List.of(measureFlow(0, MeasurementBarrier.of(false), progress)));
        }
        List<Function<MeasurementBarrier, TrialEnd>> tasks = new ArrayList<>();
        IntStream.range(0, flows.size()).forEach(index -> tasks.add(barrier -> measureFlow(index, barrier, progress)));
        List<TrialEnd> ends = new ConcurrentTrial()
                .run(
                        tasks.subList(0, directionCount),
                        tasks.subList(directionCount, tasks.size()),
                        startBarrier,
                        () -> flows.forEach(flow -> flow.initiator.forwardStopRequest()),
                        abort);
        return new Attempt(recorders, ends);
    }

    private TrialEnd measureFlow(int index, MeasurementBarrier barrier, ProgressMerger progress) {
        TrialRecorder recorder = recorders.get(index);
        try {
            TrialEnd end = flows.get(index)
                    .initiator
                    .measure(context.intervalNs(), barrier, new FlowInitiator.TrialListener() {
                        @Override
                        public void onSamples(SampleReport report) {
                            recorder.addSamples(report);
                        }

                        @Override
                        public void onInterval(long trialStartEpochMs, Snapshot snapshot) {
                            TrialRecorder.IntervalEnd interval = recorder.addInterval(trialStartEpochMs, snapshot);
                            progress.add(index, snapshot.dueNs(), interval.progress(), interval.report());
                        }
                    });
            if (!end.stoppedInRampUp()) {
                progress.add(index, Units.UNLIMITED, List.of(), recorder.addLastInterval(end));
            }
            return end;
        } finally {
            progress.end(index);
        }
    }

    private List<Measurement> toMeasurements(Attempt attempt) {
        List<TrialEnd> ends = attempt.ends;
        if (ends.stream().anyMatch(TrialEnd::stoppedInRampUp)) {
            return List.of();
        }
        durationNs = OptionalLong.of(ends.getFirst().durationNs());
        List<Measurement> measurements = new ArrayList<>();
        for (int index = 0; index < flows.size(); index++) {
            measurements.add(attempt.recorders.get(index).toMeasurement(ends.get(index)));
            Optional<String> warning = ends.get(index).warning();
            if (warning.isPresent() || outlastsOtherDirection(index, ends)) {
                warnings.putIfAbsent(
                        index,
                        warning.orElse(
                                "this direction continued alone after the other had ended; use --duration without -n"));
            }
        }
        return List.copyOf(measurements);
    }

    private boolean outlastsOtherDirection(int index, List<TrialEnd> ends) {
        return directionCount == 2
                && index < 2
                && flows.get(index).plan.duration().iterations() != Units.UNLIMITED
                && ends.get(index).total().throughput().elapsedNs()
                        > (1 + MAX_WINDOW_DIFFERENCE)
                                * ends.get(1 - index).total().throughput().elapsedNs();
    }

    /** Returns the partial measurements of an aborted trial; empty unless every direction has one. */
    Optional<List<Measurement>> finishAborted() {
        List<Measurement> parts = recorders.stream()
                .map(TrialRecorder::finishAborted)
                .takeWhile(Optional::isPresent)
                .map(Optional::get)
                .toList();
        return parts.size() >= directionCount ? Optional.of(parts) : Optional.empty();
    }

    /** Returns the configured duration of each trial; empty until the first has ended. */
    OptionalLong getDurationNs() {
        return durationNs;
    }

    Optional<String> getWarning(int flowIndex) {
        return Optional.ofNullable(warnings.get(flowIndex));
    }
}
