package perftest.engine;

import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import perftest.measure.Interval;
import perftest.measure.Metrics;
import perftest.measure.SampleChunk;
import perftest.measure.TimingMode;
import perftest.platform.AvailableMemory;
import perftest.platform.jvm.JvmProbe;
import perftest.platform.jvm.WarmedLoaders;
import perftest.result.RunContext;
import perftest.spec.Failure;
import perftest.spec.Role;
import perftest.text.Units;
import perftest.transport.Route;

/** The initiating end of a flow: warms it up, and runs its trials. */
public final class InitiatorGroup extends WorkerGroup<Initiator> implements FlowInitiator {
    /** An outage delivers its snapshots at once: this many at the shortest interval, after a minute. */
    private static final int MAX_PENDING_SNAPSHOTS = 60_000;

    final RunContext context;
    final PathProfile path;
    final StopPolicy policy;
    final Mailbox mailbox = new Mailbox();
    final FlowSnapshots snapshots;
    private final Route route;
    private final WarmedLoaders warmedLoaders;
    private final double maxBitrate;
    /** {@code --warmup-time} until the first trial has started, then 0. */
    private long pendingRampUpNs;

    private SampleLogGroup sampleLogs = new SampleLogGroup(List.of());

    /** A round that needed no control while it ran.  */
    private record CompletedRound(RoundResult result, Interval total, long startEpochMs, List<SampleReport> samples) {}

    /**
     * @param spareNs how much longer than planned the server lets each trial take
     * @param maxBitrate the highest bitrate that a rate search may send
     * @param responder replies through {@link #addResponderSnapshot}
     */
    public InitiatorGroup(
            WorkerContext setup,
            WarmedLoaders warmedLoaders,
            long spareNs,
            double maxBitrate,
            SnapshotChannel responder) {
        super(setup, Role.INITIATOR, Initiator::new);
        this.maxBitrate = maxBitrate;
        this.warmedLoaders = warmedLoaders;
        context = setup.run();
        route = setup.endpoints().getFirst().getRoute();
        path = new PathProfile(flow);
        policy = new StopPolicy(flow, path, spareNs);
        pendingRampUpNs = flow.duration().minWarmUpNs();
        snapshots = new FlowSnapshots(this, route, mailbox, responder);

        postFailureTo(mailbox);
    }

    /** Thread-safe. */
    public void addResponderSnapshot(Snapshot snapshot) {
        if (mailbox.getTaskCount() > MAX_PENDING_SNAPSHOTS) {
            throw new Failure("more than " + MAX_PENDING_SNAPSHOTS + " snapshots are pending");
        }
        snapshots.add(snapshot);
    }

    @Override
    public void warmUp(long maxLogBytes) {
        if (maxLogBytes > 0 && sampleLogs.isEmpty()) {
            int capacity = SampleLogGroup.computeCapacity(flow, maxLogBytes);
            AvailableMemory.requireBytes((long) capacity * SampleChunk.SAMPLE_BYTES * flow.threads());
            sampleLogs = new SampleLogGroup(
                    awaitAll(submitToAll(initiator -> initiator.getWorker().openSampleLog(capacity))));
        }

        if (flow.isMultiplexed()) {
            runOnAll(initiator -> initiator.getWorker().loop.awaitConnections());
        }
        // The first runs of a rate search are its warm-up.
        if (flow.duration().warmsUp() && !flow.searchesRate()) {
            if (!isWarm()) {
                warmUpSnapshots();
            }
            if (new WarmUp(flow, this::runWarmUpRound, path, context).run(isWarm())) {
                warmedLoaders.add(loader);
            }
        } else if (flow.transport().isNetwork() && flow.duration().iterations() == Units.UNLIMITED) {
            // The first round trip also loads classes.
            runOnAll(Initiator::ping);
            runOnAll(Initiator::ping);
            updateRoundTrip();
        }
    }

    /** The first snapshot loads and links classes on both ends, which must not happen during a measurement. */
    private void warmUpSnapshots() {
        CompletableFuture<Snapshot> finalSnapshot = new CompletableFuture<>();
        snapshots.start(TimingMode.WINDOW, Units.UNLIMITED, Units.UNLIMITED, 0, snapshot -> {
            new RateTrace().add(snapshot.toInterval());
            if (snapshot.dueNs() == Snapshot.FINAL) {
                finalSnapshot.complete(snapshot);
            }
        });
        snapshots.stop();
        mailbox.runUntil(finalSnapshot);
    }

    /** Also formats a progress row, so that the first real one does not start the JIT. */
    private RoundResult runWarmUpRound(Round round) {
        CompletedRound completed = runRound(round);
        TrialRecorder recorder = new TrialRecorder(flow, route, 1);
        recorder.addSamples(new SampleReport(0, completed.samples.getFirst().samples()));
        recorder.addInterval(0, new Snapshot(0, 0, List.of(completed.total.throughput()), Metrics.NONE));

        return completed.result;
    }

    private boolean isWarm() {
        return warmedLoaders.contains(loader);
    }

    @Override
    public TrialEnd measure(long intervalNs, MeasurementBarrier barrier, TrialListener listener) {
        if (flow.duration().warmsUp()) {
            JvmProbe.awaitCompilers();
        }
        long minRampUpNs = pendingRampUpNs;
        pendingRampUpNs = 0;
        sampleLogs.startTrial();
        try {
            if (flow.searchesRate()) {
                return searchMaxRate(barrier, listener);
            }
            TrialEnd end = new TrialRunner(this, intervalNs, barrier, listener).run(minRampUpNs, !isWarm());
            sampleLogs.retainRound();
            return end;
        } catch (Failure e) {
            abort(e);
            throw e;
        }
    }

    @Override
    public List<SampleChunk> readSamples() {
        return sampleLogs.readChunks();
    }

    /** Reports only the run that the search selects. */
    private TrialEnd searchMaxRate(MeasurementBarrier barrier, TrialListener listener) {
        // Any load is already running, and no other flow waits for this one.
        barrier.steady().complete(flow.duration().durationNs());
        RateSearch search = new RateSearch(flow, maxBitrate);
        CompletedRound selected = null;
        do {
            CompletedRound run =
                    runRound(Round.createTrial(flow, search.getRate(), search.getDurationNs(), Units.UNLIMITED));
            boolean isBest = !context.isStopRequested()
                    && search.addRun(
                            run.result.delivery(),
                            run.total.throughput().elapsedNs(),
                            run.total.sender(),
                            run.result.metrics().of(flow.getSender().peer()));

            if (isBest || selected == null) {
                selected = run;
                sampleLogs.retainRound();
            }
            JvmProbe.awaitCompilers();
        } while (!search.isOver() && !context.isStopRequested());
        selected.samples.forEach(listener::onSamples);

        barrier.measured().complete(true);
        return new TrialEnd(
                TimingMode.COMPLETION,
                selected.startEpochMs,
                selected.total,
                selected.result.delivery(),
                selected.result.metrics(),
                flow.duration().durationNs(),
                0,
                context.isStopRequested() ? Optional.empty() : search.getWarning(),
                false);
    }

    private CompletedRound runRound(Round round) {
        Queue<SamplePublisher.Batch> samples = new ConcurrentLinkedQueue<>();
        RoundControl control = new RoundControl(context, flow.threads(), mailbox, samples::add);
        control.open(round);
        control.advanceTo(RoundControl.Phase.MEASURE);
        RoundResult result = mergeResults(submitToAll(initiator -> initiator.run(control)));
        return new CompletedRound(
                result,
                result.toInterval(flow, round, path.roundTripNs),
                control.getStartEpochMs(),
                samples.stream().map(SamplePublisher.Batch::takeReport).toList());
    }

    /** Waits for the workers' results, and merges them. */
    RoundResult mergeResults(List<CompletableFuture<RoundResult>> results) {
        RoundResult merged = RoundResult.merge(awaitAll(results));
        updateRoundTrip();
        return merged;
    }

    private void updateRoundTrip() {
        path.roundTripNs = awaitMembers().stream()
                .mapToLong(Initiator::getMinRoundTripNs)
                .min()
                .orElseThrow();
    }

    @Override
    public void finish() {
        runOnAll(Initiator::stop);
    }

    @Override
    public void close() {
        snapshots.close();
        super.close();
    }
}
