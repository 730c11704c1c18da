package perftest.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import perftest.engine.RoundControl.Phase;
import perftest.measure.Clock;
import perftest.measure.DeliveryCounts;
import perftest.measure.Interval;
import perftest.measure.TimingMode;
import perftest.plan.FlowPlan;
import perftest.spec.TrafficPattern;
import perftest.text.Units;

/** Controls one trial of a flow. {@link #run} is its whole sequence. */
final class TrialRunner {
    /** The minimum ramp-up of a flow that runs beside other flows. */
    private static final long SHARED_RAMP_UP_NS = 50 * Units.MILLISECOND_NS;

    private final InitiatorGroup workers;
    private final FlowPlan flow;
    private final StopPolicy policy;
    private final Mailbox mailbox;
    private final FlowSnapshots snapshots;
    private final RoundControl control;
    private final MeasurementBarrier barrier;
    private final IntervalSequencer sequencer;
    private final long intervalNs;

    private long durationNs;
    private boolean scheduleAcknowledged;
    private @Nullable Snapshot finalSnapshot;

    TrialRunner(
            InitiatorGroup workers, long intervalNs, MeasurementBarrier barrier, FlowInitiator.TrialListener listener) {
        this.workers = workers;
        this.intervalNs = intervalNs;
        this.barrier = barrier;

        flow = workers.flow;
        policy = workers.policy;
        mailbox = workers.mailbox;
        snapshots = workers.snapshots;
        control = new RoundControl(workers.context, flow.threads(), mailbox, this::postSamples);
        sequencer = new IntervalSequencer(
                flow.threads(),
                listener::onSamples,
                snapshot -> listener.onInterval(control.getStartEpochMs(), snapshot));
    }

    FlowInitiator.TrialEnd run(long minRampUpNs, boolean codeIsCold) {
        // One flow's datagrams would overflow the path and drop the queries that open the other's round, so both wait
        // idle.
        boolean rampsUpUntilOpened = barrier.isShared() && !flow.isLossy();
        boolean rampsUp =
                policy.startTrial(Math.max(minRampUpNs, rampsUpUntilOpened ? SHARED_RAMP_UP_NS : 0), codeIsCold);
        boolean stoppedInRampUp = false;
        List<CompletableFuture<RoundResult>> results;
        if (rampsUp) {
            Round unmeasured = Round.createWindow(flow, flow.duration().durationNs(), intervalNs);
            results = workers.submitToAll(initiator -> initiator.rampUpAndRun(unmeasured, control));
            openRound(rampUp(rampsUpUntilOpened));
            stoppedInRampUp = control.isStopRequested();
            mailbox.runUntil(control::areAllWorkersReady);
            startSnapshots();
        } else {
            // On an idle path the snapshots start first, so that their cost is outside the workers' counters.
            openRound(policy.endRampUp(0));
            startSnapshots();
            control.advanceTo(barrier.isShared() ? Phase.OPEN : Phase.MEASURE);
            results = workers.submitToAll(initiator -> initiator.run(control));
        }
        if (!control.hasReached(Phase.MEASURE)) {
            mailbox.runUntil(control::areAllWorkersReady);
            awaitOtherFlows(durationNs);
            control.advanceTo(Phase.MEASURE);
        }
        if (flow.isLoad() || control.getRound().isWindow()) {
            awaitMeasurementEnd();
            control.advanceTo(Phase.DRAIN);
        }
        mailbox.runUntil(CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)));
        RoundResult result = workers.mergeResults(results);
        barrier.measured().complete(true);
        awaitFinalSnapshot();
        sequencer.finish();
        return toTrialEnd(result, stoppedInRampUp);
    }

    /** Waits until the ramp-up is over, and returns the duration of the measurement. */
    private long rampUp(boolean untilOpened) {
        long startNs = Clock.SYSTEM.nanoTime();
        long stepNs = policy.getRampUpStepNs();
        if (stepNs != Units.UNLIMITED) {
            snapshots.start(TimingMode.WINDOW, Units.UNLIMITED, stepNs, Units.UNLIMITED, snapshot -> {
                if (snapshot.dueNs() != Snapshot.ACKNOWLEDGEMENT && snapshot.dueNs() != Snapshot.FINAL) {
                    policy.addRampUpStep(snapshot.toInterval());
                }
            });
        }
        mailbox.pollUntil(() -> control.isStopRequested() || policy.isRampUpOver(Clock.SYSTEM.nanoTime() - startNs));
        if (stepNs != Units.UNLIMITED) {
            snapshots.stop();
        }
        long plannedNs = policy.endRampUp(Clock.SYSTEM.nanoTime() - startNs);
        if (untilOpened) {
            plannedNs = awaitOtherFlows(plannedNs);
            policy.clearRampUpRates();
        }
        return plannedNs;
    }

    /** Returns the duration that all flows have agreed on. */
    private long awaitOtherFlows(long requestedDurationNs) {
        barrier.steady().complete(requestedDurationNs);
        mailbox.runUntil(barrier.opened());
        return barrier.opened().join();
    }

    /** A load runs for as long as the test beside it. */
    private long getLimitNs() {
        return flow.isLoad() ? Units.UNLIMITED : durationNs;
    }

    private void openRound(long plannedNs) {
        durationNs = plannedNs;
        long limitNs = getLimitNs();
        control.open(
                policy.chooseTiming(limitNs) == TimingMode.WINDOW
                        ? Round.createWindow(flow, limitNs, intervalNs)
                        : Round.createTrial(flow, limitNs, intervalNs));
    }

    /** A trial that is timed to completion needs snapshots only for its intervals. */
    private void startSnapshots() {
        Round round = control.getRound();
        long limitNs = getLimitNs();
        if (round.isWindow() || limitNs > intervalNs) {
            long stepNs = round.isWindow() ? policy.getWindowStepNs(limitNs) : Units.UNLIMITED;
            control.intervals.start(intervalNs, limitNs);
            snapshots.start(round.getTiming(), intervalNs, stepNs, limitNs, snapshot -> onSnapshot(snapshot, stepNs));
            mailbox.runUntil(() -> scheduleAcknowledged);
        }
    }

    /** For a round that has no limit of its own: a load, a window, or both. */
    private void awaitMeasurementEnd() {
        Round round = control.getRound();
        if (flow.isLoad()) {
            // However short the test beside it is, a load runs until some of its traffic has arrived.
            long deadlineNs = Clock.SYSTEM.nanoTime()
                    + SHARED_RAMP_UP_NS
                    + workers.path.roundTripNs
                    + (long) (2 * round.periodNs() * flow.schedule().arrivals().messagesPerBurst());
            awaitBarrierClosed();
            mailbox.pollUntil(() -> control.isStopRequested() || Clock.SYSTEM.nanoTime() >= deadlineNs);
        }
        if (round.isWindow()) {
            mailbox.runUntil(() -> finalSnapshot != null || flow.isLoad() || control.hasAnySenderFinished());
            awaitFinalSnapshot();
            // The other direction's window must close under the same load.
            awaitBarrierClosed();
        }
    }

    private void awaitBarrierClosed() {
        barrier.measured().complete(true);
        mailbox.runUntil(barrier.closed());
    }

    private void awaitFinalSnapshot() {
        if (scheduleAcknowledged && finalSnapshot == null) {
            snapshots.stop();
            mailbox.runUntil(() -> finalSnapshot != null);
        }
    }

    private void onSnapshot(Snapshot snapshot, long stepNs) {
        long dueNs = snapshot.dueNs();
        if (dueNs == Snapshot.ACKNOWLEDGEMENT) {
            scheduleAcknowledged = true;
            return;
        }
        if (dueNs == Snapshot.FINAL || dueNs % stepNs == 0) {
            policy.addWindowStep(snapshot.toInterval());
        }
        if (dueNs == Snapshot.FINAL) {
            finalSnapshot = snapshot;
        } else if (dueNs % intervalNs == 0 && (control.getRound().isWindow() || dueNs <= control.getSendingNs())) {
            // A trial that is timed to completion has no intervals after its last send.
            control.intervals.addSnapshot(
                    snapshot.workers().getFirst().elapsedNs(),
                    workers.context.clock().nanoTime());
            sequencer.addSnapshot(snapshot, control.intervals.getEndedCount());
        }
    }

    private void postSamples(SamplePublisher.Batch batch) {
        mailbox.post(() -> sequencer.addSamples(batch));
    }

    private FlowInitiator.TrialEnd toTrialEnd(RoundResult result, boolean stoppedInRampUp) {
        Round round = control.getRound();
        Interval total;
        DeliveryCounts delivery = result.delivery();
        if (round.isWindow()) {
            Interval window = requireNonNull(finalSnapshot).toInterval();
            // The latencies include the replies that were outstanding when the window closed.
            total = flow.pattern() == TrafficPattern.STREAM
                    ? window
                    : new Interval(window.throughput().withLatency(result.counts()), window.sender());
            long count = Math.round(window.throughput().iterations());
            delivery = new DeliveryCounts(count, delivery.received() < 0 ? DeliveryCounts.UNCOUNTED : count, 0, 0);
        } else {
            total = result.toInterval(flow, round, workers.path.roundTripNs);
        }
        double fallenFromRate = control.isStopRequested() ? 0 : policy.endWindow();
        return new FlowInitiator.TrialEnd(
                round.getTiming(),
                control.getStartEpochMs(),
                total,
                delivery,
                result.metrics(),
                durationNs,
                fallenFromRate,
                policy.getWarning(total.throughput()).filter(_ -> !control.isStopRequested()),
                stoppedInRampUp);
    }
}
