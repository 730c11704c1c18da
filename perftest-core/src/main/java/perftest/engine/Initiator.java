package perftest.engine;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import perftest.measure.DeliveryCounts;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.measure.Throughput;
import perftest.plan.FlowPlan;
import perftest.spec.Failure;
import perftest.spec.TrafficPattern;
import perftest.text.Units;
import perftest.workload.DueTimes;
import perftest.workload.FlowRoutes;
import perftest.workload.Loop;
import perftest.workload.MessageKinds;
import perftest.workload.Meter;

/** The initiator's thread of one worker. It calls the measured loop in bursts until its round ends, and then drains. */
final class Initiator implements WorkerRole {
    /** Counting more overdue requests at once would delay the first. */
    private static final int MAX_OVERDUE_BATCH = 64;

    private static final long IDLE_POLL_NS = 100_000;

    private final SamplePublisher samples;
    private final int index;
    private final ResponderQueries queries;
    private final FlowControl flowControl;
    private final Worker worker;
    private final FlowPlan flow;
    private final Loop loop;
    private final Meter meter;
    private final boolean isStream;
    private final BurstSize burst;

    private DeliveryCounts startCounts = new DeliveryCounts(0, 0, 0, 0);
    private long startNs;
    private DueTimes dueTimes = DueTimes.UNPACED;
    /** A write of {@link Phase#MEASURE} publishes {@code startCounts} and {@code startNs} to {@link #readCounters}. */
    private volatile Phase phase = Phase.IDLE;
    /** The latencies that {@link #readCounters} returns outside {@link Phase#MEASURE}. */
    private volatile Throughput frozenLatency = Throughput.EMPTY;

    private enum Phase {
        /** Between rounds, with the path empty. */
        IDLE,
        /** Unmeasured traffic is in flight. */
        RAMP_UP,
        /** From the start of a round until its last confirmation. */
        MEASURE
    }

    Initiator(Worker.Assignment assignment) {
        index = assignment.index();
        queries = new ResponderQueries(assignment);
        flowControl = new FlowControl(queries);
        worker = queries.worker;
        flow = worker.flow;
        loop = worker.loop;
        meter = worker.meter;
        isStream = flow.pattern() == TrafficPattern.STREAM;
        burst = new BurstSize(FlowRoutes.getGroupSize(flow, worker.route));
        samples = new SamplePublisher(index, meter, worker.waitContext);
    }

    @Override
    public Worker getWorker() {
        return worker;
    }

    /** An operation on mapped memory is complete when it returns. */
    @Override
    public Throughput readCounters() {
        boolean countsSends = worker.route.mapped() && isStream;
        double iterations = countsSends ? (double) loop.getSentCount() : loop.getProgress();
        double mixedBytes = countsSends ? (double) loop.getSentMixedBytes() : loop.getReceivedMixedBytes();
        Throughput counts = phase == Phase.MEASURE
                ? addLatency(iterations)
                : new Throughput(iterations, 0, 0).withLatency(frozenLatency);
        return counts.withMixedBytes(mixedBytes).withLostCount(worker.getRoundLostCount());
    }

    /** In a closed loop with one request in flight, the latencies add up to the elapsed time. */
    private Throughput addLatency(double iterations) {
        boolean isSampled = flow.isPaced() || flow.isLossy() || flow.isMultiplexed();
        return isSampled
                ? new Throughput(iterations, 0, meter.sampledNs, (double) meter.sampledCount)
                : new Throughput(iterations, 0, (double) (meter.nowNs - startNs), (double)
                        (loop.getReceivedCount() - startCounts.received()));
    }

    /** Any thread may call this between rounds. */
    long getMinRoundTripNs() {
        return queries.getMinRoundTripNs();
    }

    /** Times one round trip. */
    void ping() {
        queries.synchronizeCounts();
    }

    /** Sends the unmeasured traffic of {@code round} until {@code control} opens its own round, and then runs that. */
    RoundResult rampUpAndRun(Round round, RoundControl control) {
        BooleanSupplier isOver = () -> control.hasReached(RoundControl.Phase.OPEN);
        phase = Phase.RAMP_UP;
        queries.sendAndAwait(MessageKinds.OPEN);
        flowControl.restart(round);
        meter.lap();
        loop.start(round.createDueTimes(flow, index, meter.nowNs));
        while (!isOver.getAsBoolean()) {
            runBurst(Units.UNLIMITED, round, isOver);
        }
        return run(control);
    }

    RoundResult run(RoundControl control) {
        Round round = control.getRound();
        frozenLatency = Throughput.EMPTY;
        Metrics localBefore = openRound(round, control);
        int burstCount = iterate(round, control);
        boolean isEven = flow.schedule().arrivals().isEven();
        long sendingEndNs = isEven ? meter.nowNs : awaitScheduleEnd(control);
        control.signalSendingFinished(sendingEndNs - startNs);
        if (round.isWindow() && flow.schedulesRequests()) {
            sendOverdueRequests(round, control);
            sendingEndNs = meter.nowNs;
        }
        return closeRound(round, localBefore, burstCount, sendingEndNs);
    }

    /** Drains the path, closes both ends' probes, and publishes the remaining samples. */
    private RoundResult closeRound(Round round, Metrics localBefore, int burstCount, long lastSendNs) {
        loop.finish();
        meter.gaps.extendGapTo(meter.nowNs);
        DeliveryCounts counts = confirmAll(round);
        Metrics localAfter = worker.probes.end();
        Metrics peerBefore = queries.getMetrics();
        queries.sendAndAwait(MessageKinds.CLOSE);
        Metrics peerAfter = queries.getMetrics();
        boolean sharedCpu = areOnSameCpu(localBefore, peerBefore) && areOnSameCpu(localAfter, peerAfter);
        PeerMetrics cost =
                PeerMetrics.of(flow.initiator(), localAfter.since(localBefore), peerAfter.since(peerBefore), sharedCpu);
        DeliveryCounts delivery = selectCounts(
                        flow.isLossy() && isStream && round.isTrial() ? awaitLateDatagrams(counts) : counts)
                .since(startCounts);
        // A reliable receiver has confirmed every message, and checked its length.
        long mixedBytes = flow.isLossy() ? delivery.receivedMixedBytes() : delivery.sentMixedBytes();
        Throughput throughput = addLatency((double) (delivery.received() < 0 ? delivery.sent() : delivery.received()))
                .withMixedBytes((double) mixedBytes);
        frozenLatency = throughput;
        phase = Phase.IDLE;
        samples.closeRound();
        return new RoundResult(startNs, lastSendNs, meter.nowNs, throughput, delivery, cost, burstCount);
    }

    /**
     * Opens both ends' probes, and returns this end's reading. An unpaced window continues from its ramp-up without a
     * pause. Any other round starts with the path empty, on all threads together.
     */
    private Metrics openRound(Round round, RoundControl control) {
        int queryKind = round.isTrial() ? MessageKinds.OPEN_TRIAL : MessageKinds.OPEN;
        boolean isRampedUp = phase == Phase.RAMP_UP;
        boolean continues = isRampedUp && round.isWindow() && !flow.isPaced();
        if (isRampedUp && !continues) {
            loop.finish();
        }
        worker.probes.open(round.isTrial());
        startCounts = new DeliveryCounts(
                loop.getSentCount(), loop.getSentCount(), 0, 0, loop.getSentMixedBytes(), loop.getSentMixedBytes());
        if (continues) {
            queries.send(queryKind);
        } else {
            queries.sendAndAwait(queryKind);
            if (flow.isLossy()) {
                // The responder may still be replying to retransmissions of that query, which must not count in the
                // round.
                startCounts = selectCounts(queries.synchronizeCounts());
                meter.lossTimeoutNs = Math.max(Meter.MIN_LOSS_TIMEOUT_NS, 4 * queries.getLastRoundTripNs());
            }
            flowControl.restart(round);
        }
        if (isRampedUp) {
            meter.clear();
        }
        long originNs = 0;
        if (continues) {
            control.signalReady();
        } else {
            originNs = control.awaitStart(worker);
        }
        Metrics metrics = worker.probes.reopen();
        meter.lap();
        meter.sampledNs = 0;
        meter.sampledCount = 0;
        meter.gaps.restart();
        startNs = flow.isPaced() ? originNs : meter.nowNs;

        if (!continues) {
            dueTimes = round.createDueTimes(flow, index, startNs);
            loop.start(dueTimes);
        }
        worker.restartLostCount();
        samples.openRound(control);
        phase = Phase.MEASURE;
        return metrics;
    }

    /** Sends nothing if it is cancelled while it waits for capacity. */
    private void runBurst(long maxCount, Round round, BooleanSupplier isCancelled) {
        long burstStartNs = meter.nowNs;
        int count = burst.roundDownToWindows((int) flowControl.awaitCapacity(Math.min(maxCount, burst.getNextCount())));
        worker.waitContext.throwIfAborted();
        if (isCancelled.getAsBoolean()) {
            meter.lap();
            return;
        }
        loop.run(count);
        burst.addBurst(count, meter.nowNs - burstStartNs, round);
        samples.endBurst();
        worker.linkState.sampleIfDue(meter.nowNs);
    }

    /** Returns the number of bursts. */
    private int iterate(Round round, RoundControl control) {
        BooleanSupplier isOver = () -> control.isStopRequested() || control.hasReached(RoundControl.Phase.DRAIN);
        // On a slow link one more message takes seconds, so warm-up cancels a burst after its deadline.
        BooleanSupplier isCancelled =
                round.isTrial() ? isOver : () -> meter.readClock() - startNs >= round.durationNs();

        for (int burstCount = 1; ; burstCount++) {
            long remaining = round.iterations() - (loop.getSentCount() - startCounts.sent());
            runBurst(remaining > 0 ? remaining : Units.UNLIMITED, round, burstCount == 1 ? () -> false : isCancelled);
            long elapsedNs = meter.nowNs - startNs;
            if (isOver.getAsBoolean() || round.isComplete(loop.getSentCount() - startCounts.sent(), elapsedNs)) {
                return burstCount;
            }
        }
    }

    /**
     * The gap after an uneven schedule's last burst belongs to the round, or the mean rate would be too high. Returns when
     * sending ended, which does not include the wait for replies.
     */
    private long awaitScheduleEnd(RoundControl control) {
        long endNs = dueTimes.getEndNs(loop.getSentCount() - startCounts.sent());
        if (meter.nowNs >= endNs) {
            return meter.nowNs;
        }
        loop.finish();
        while (meter.readClock() < endNs && !control.isStopRequested()) {
            worker.waitContext.throwIfAborted();
            meter.lap();
            samples.endBurst();
            if (!loop.pollMessage() && endNs - meter.nowNs > 2 * IDLE_POLL_NS) {
                LockSupport.parkNanos(IDLE_POLL_NS);
            }
        }
        return Math.min(endNs, meter.readClock());
    }

    /** Requests that are due but unsent when a window closes have its worst latencies. The timeout is the window's length. */
    private void sendOverdueRequests(Round round, RoundControl control) {
        long closeNs = meter.readClock();

        BooleanSupplier isCancelled =
                () -> control.isStopRequested() || meter.readClock() - closeNs >= closeNs - startNs;
        while (!isCancelled.getAsBoolean()) {
            int dueCount = dueTimes.countDue(loop.getSentCount() - startCounts.sent(), closeNs, MAX_OVERDUE_BATCH);
            if (dueCount == 0) {
                return;
            }
            runBurst(dueCount, round, isCancelled);
        }
    }

    /** Gets the responder's final count. That stops the clock of a stream that is timed to completion. */
    private DeliveryCounts confirmAll(Round round) {
        DeliveryCounts counts = queries.synchronizeCounts();
        if (isStream && !round.isWindow()) {
            meter.lapDrain();
        }
        boolean uncounted = worker.route.mapped() && counts.received() == DeliveryCounts.UNCOUNTED;
        if (!flow.isLossy() && !uncounted && counts.received() != counts.sent()) {
            throw new Failure("message count mismatch: sent=" + counts.sent() + ", received=" + counts.received());
        }
        return counts;
    }

    /** Datagrams may arrive after the query that followed them. The elapsed time grows only if some do. */
    private DeliveryCounts awaitLateDatagrams(DeliveryCounts confirmed) {
        DeliveryCounts counts = confirmed;
        long deadlineNs = meter.readClock() + meter.lossTimeoutNs;
        while (counts.since(startCounts).getLossRatio() > 0 && meter.readClock() < deadlineNs) {
            long received = counts.received();
            counts = queries.synchronizeCounts();
            if (counts.received() > received) {
                meter.lap();
            } else {
                LockSupport.parkNanos(Units.MILLISECOND_NS);
            }
        }
        return counts;
    }

    /** Where replies carry the payload or end an iteration, this end's count replaces the responder's. */
    private DeliveryCounts selectCounts(DeliveryCounts responder) {
        if (isStream && !flow.action().fetches()) {
            return responder;
        }
        return new DeliveryCounts(
                loop.getSentCount(),
                loop.getReceivedCount(),
                responder.reordered() + loop.getReorderedCount(),
                responder.duplicated() + loop.getDuplicateCount(),
                loop.getSentMixedBytes(),
                Math.round(loop.getReceivedMixedBytes()));
    }

    private static boolean areOnSameCpu(Metrics initiator, Metrics responder) {
        return initiator.get(Metric.CPU) != Metrics.ABSENT && initiator.get(Metric.CPU) == responder.get(Metric.CPU);
    }

    void stop() {
        queries.send(MessageKinds.STOP);
        loop.verifyFinalState(loop.getReceivedCount());
    }
}
