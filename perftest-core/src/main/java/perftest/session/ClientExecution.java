package perftest.session;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.analysis.Conditions;
import perftest.analysis.CpuPlacement;
import perftest.analysis.RetryBudget;
import perftest.analysis.TrialSource;
import perftest.control.Channel;
import perftest.control.PeerLostException;
import perftest.engine.FlowInitiator;
import perftest.measure.Measurement;
import perftest.plan.TestPlan;
import perftest.result.RunContext;
import perftest.session.SessionMessage.Closed;
import perftest.session.SessionMessage.Done;
import perftest.session.SessionMessage.Failed;
import perftest.session.SessionMessage.PathOffer;
import perftest.session.SessionMessage.Ready;
import perftest.session.SessionMessage.Step;
import perftest.session.SessionMessage.TestRequest;
import perftest.session.cpu.CpuPlan;
import perftest.session.cpu.PlacementMonitor;
import perftest.spec.Failure;
import perftest.spec.Options;
import perftest.spec.SkipException;
import perftest.text.Units;

/** The client's end of one test, from its {@link TestRequest} to the server's {@link Closed}. */
final class ClientExecution implements TrialSource {
    private static final String OVERLAP_WARNING =
            "this test overlapped another client's on the server, so they shared its CPUs and its link";
    private static final String UNCONFIRMED_WARNING =
            "the server did not confirm the end in time, so the result ends at the"
                    + " last confirmed report, and the buffers were not checked";

    /** In execution order. A failure or {@link #close} leads from any phase to {@link #ENDED}. */
    private enum Phase {
        /** Until {@link #connect} returns. */
        SETTING_UP,
        /** Until {@link #warmUp} returns, which the first {@link #runTrial} calls. */
        CONNECTED,
        /** Allows {@link #runTrial} and {@link #finish}. */
        MEASURING,
        /** {@link Done} has been sent, so no trial may follow. */
        ENDED
    }

    private final Session session;
    private final Channel<SessionMessage> control;
    private final CpuPlan cpus;
    private final TestPlan testPlan;
    private final RunContext context;
    private final PlacementMonitor placementMonitor;
    private final @Nullable StartBarrier startBarrier;
    private final PeerExecution execution;
    private final CompletableFuture<Failure> aborted = new CompletableFuture<>();
    private Phase phase = Phase.SETTING_UP;
    private ResourceBudget.@Nullable Reservation reservation;
    private @Nullable FlowCoordinator coordinator;
    private long startNs;
    private OptionalLong coreLatencyBeforeNs = OptionalLong.empty();
    private Optional<CpuPlacement> placement = Optional.empty();

    /** The failure that {@link #close} reports to the server. */
    private @Nullable Failure failure;

    private @Nullable Failure serverFailure;

    /** @param cpus is closed with the test */
    ClientExecution(
            Session session,
            CpuPlan cpus,
            int testNumber,
            RunContext context,
            PlacementMonitor placementMonitor,
            @Nullable StartBarrier startBarrier) {
        this.session = session;
        this.cpus = cpus;
        this.context = context;
        this.placementMonitor = placementMonitor;
        this.startBarrier = startBarrier;
        testPlan = cpus.testPlan();
        control = session.control();
        execution = new PeerExecution(session, testPlan, testNumber, null);
    }

    /**
     * Sets the test up on both ends, and closes it if that fails.
     *
     * @param reserved is closed with the test; null for a test that only warms up the code for the next one
     */
    ClientExecution connect(ResourceBudget.@Nullable Reservation reserved) {
        requirePhase(Phase.SETTING_UP);
        reservation = reserved;
        if (reserved != null && readsPlacement()) {
            coreLatencyBeforeNs = placementMonitor.readBefore(cpus);
        }
        try {
            setUp(reserved == null);
        } catch (RuntimeException | Error e) {
            Failure cause = Failure.of("cannot set up the test", e);
            failure = cause;
            close();
            throw cause;
        }
        if (reserved != null) {
            reserved.markAllocated();
        }
        phase = Phase.CONNECTED;
        return this;
    }

    private void setUp(boolean isWarmUp) {
        control.enterPhase("set-up", session.getSetUpLimitNs(testPlan));
        String device = DataPaths.getDevice(testPlan);
        long spareNs = Math.max(0, PeerExecution.getSpareNs(testPlan, session.maxTestNs()));
        control.send(new TestRequest(
                testPlan.getSharedOptions(),
                testPlan.getPlannedNs(),
                spareNs,
                device,
                cpus.server(),
                cpus.serverIsChosen(),
                cpus.oversubscribed(),
                isWarmUp));
        execution.connect(device);
        List<Channel.Monitor<SessionMessage>> monitors = execution.start(
                cpus.client(),
                context.withCpuOversubscribed(cpus.oversubscribed()),
                spareNs,
                Double.POSITIVE_INFINITY,
                this::abort);
        List<FlowCoordinator.Flow> flows = new ArrayList<>();
        for (FlowSetup setup : execution.getFlows()) {
            FlowInitiator initiator = execution.getInitiators().get(flows.size());
            if (initiator == null) {
                InitiatorProxy proxy = new InitiatorProxy(
                        control, flows.size(), setup.getFlow().threads(), context, aborted);
                monitors.add(proxy);
                initiator = proxy;
            }
            flows.add(new FlowCoordinator.Flow(setup.getFlow(), setup.getRoute(), initiator));
        }
        coordinator = new FlowCoordinator(flows, context, startBarrier, this::abort);
        session.receive(Ready.class);
        control.send(new Ready());
        startNs = System.nanoTime();
        control.enterPhase("the run");
        control.setMonitors(monitors);
        String io = flows.getFirst().route().io();
        context.listener()
                .onConnected("transport " + testPlan.getPrimaryFlow().transportName()
                        + (io.isEmpty() ? "" : ", socket path " + io));
    }

    void warmUp() {
        requirePhase(Phase.CONNECTED);
        control.enterPhase("warm-up");
        try {
            requireNonNull(coordinator).warmUp();
        } catch (Failure e) {
            failure = e;
            throw e;
        }
        phase = Phase.MEASURING;
    }

    @Override
    public List<Measurement> runTrial() {
        return runTrial(new RetryBudget(context.clock()).newRetries(testPlan));
    }

    @Override
    public List<Measurement> runTrial(RetryBudget.Retries retries) {
        if (phase == Phase.CONNECTED) {
            warmUp();
        }
        requirePhase(Phase.MEASURING);
        control.enterPhase("the run");
        List<Measurement> trial;
        try {
            trial = requireNonNull(coordinator).measure(retries, this::getSpareNs);
        } catch (Failure e) {
            failure = e;
            trial = requireNonNull(coordinator)
                    .finishAborted()
                    .filter(_ -> endAfterStopRequest())
                    .orElseThrow(() -> e);
        }
        // CPU ids are not comparable across machines, and under a quota perftest itself chose them.
        boolean reportsSharedCpu =
                session.sameMachine() && cpus.quotaWarning().isEmpty() && !context.cpuOversubscribed();
        return reportsSharedCpu
                ? trial
                : trial.stream().map(Measurement::withoutSharedCpu).toList();
    }

    @Override
    public List<Conditions> finish() {
        PeerReport clientReport = PeerReport.UNKNOWN;
        try {
            control.enterPhase("the exchange of results", session.getSetUpLimitNs(testPlan));
            clientReport = execution.createReport(cpus.clientIsChosen());
            control.clearMonitors();
            requirePhase(Phase.MEASURING);
            execution.finish();
            Closed closed = endTest(true);
            execution.shutDown();
            List<String> warnings =
                    new ArrayList<>(closed.overlapped() && startBarrier == null ? List.of(OVERLAP_WARNING) : List.of());
            if (readsPlacement()) {
                placement = placementMonitor.readAfter(cpus, coreLatencyBeforeNs, warnings::add);
            }
            return createConditions(clientReport, closed.report(), warnings);
        } catch (Failure e) {
            if (!endAfterStopRequest()) {
                throw e;
            }
            failure = null;
            return createConditions(clientReport, PeerReport.UNKNOWN, List.of(UNCONFIRMED_WARNING));
        }
    }

    /** @throws Failure a more precise cause of the test's failure: the server is lost, or has failed too */
    @Override
    public void close() {
        control.clearMonitors();
        try (cpus;
                execution) {
            abort(new Failure("the test is over"));
            if (phase != Phase.ENDED) {
                endTest(false);
            }
            if (failure != null) {
                session.reportFailure(failure);
                addServerFailure(failure);
            }
        } finally {
            CloseHelper.close(reservation);
            if (control.isLost()) {
                execution.getFlows().forEach(FlowSetup::deleteServerFile);
            }
        }
    }

    /** The clients of an incast must all run the same number of trials. */
    @Override
    public long getSpareNs() {
        long usedNs = System.nanoTime() - startNs + Math.min(testPlan.getPlannedNs(), Units.UNLIMITED / 2);
        return startBarrier != null ? 0 : Math.max(0, session.maxTestNs() - usedNs);
    }

    @Override
    public Optional<CpuPlacement> getPlacement() {
        return placement;
    }

    /** @throws Failure the test's earlier failure, if it has one */
    private void requirePhase(Phase expected) {
        if (failure != null) {
            throw failure;
        } else if (phase != expected) {
            throw new IllegalStateException("expected phase " + expected + ", got " + phase);
        }
    }

    private boolean readsPlacement() {
        return session.sameMachine() && testPlan.getDuration().warmsUp() && !context.isStopRequested();
    }

    /** Stops every flow. Thread-safe. */
    private void abort(Failure cause) {
        if (aborted.complete(cause)) {
            execution.abort(cause);
        }
    }

    /**
     * Ends a failed test if a stop was requested. Returns whether its partial result is valid: only a lost server or a
     * stall prevented a clean shutdown.
     */
    private boolean endAfterStopRequest() {
        if (!context.isStopRequested()) {
            return false;
        }
        try {
            if (phase != Phase.ENDED) {
                endTest(false);
            }
            return control.isLost()
                    || failure instanceof StallException
                    || (failure instanceof ServerFailure reported && reported.stalled);
        } catch (PeerLostException e) {
            return true;
        }
    }

    private Closed endTest(boolean completed) {
        phase = Phase.ENDED;
        if (!completed) {
            control.enterPhase(control.getPhase(), session.getSetUpLimitNs(testPlan));
        }
        control.send(new Done(completed));
        while (true) {
            SessionMessage message = control.receive();
            switch (message) {
                case Failed failed -> serverFailure = failed.toServerFailure();
                // Discards the remaining messages of a cancelled set-up.
                case PathOffer _, Step _, Ready _ -> {}
                default -> {
                    Closed closed = control.expect(message, Closed.class);
                    control.enterPhase("the pause between tests");
                    if (completed && serverFailure != null) {
                        throw serverFailure;
                    }
                    return closed;
                }
            }
        }
    }

    /** One end's failure can make the other fail before it receives the cause, so the user gets both messages. */
    private void addServerFailure(Failure clientFailure) {
        if (serverFailure != null
                && !(clientFailure instanceof ServerFailure)
                && !(clientFailure instanceof SkipException)
                && !Failure.describe(serverFailure).endsWith(Failure.describe(clientFailure))) {
            throw new Failure(Failure.describe(clientFailure) + "; " + Failure.describe(serverFailure));
        }
    }

    private List<Conditions> createConditions(PeerReport client, PeerReport server, List<String> warnings) {
        FlowCoordinator flows = requireNonNull(coordinator);
        Map<String, String> resolvedOptions = new LinkedHashMap<>();
        if (testPlan.getDuration().isAutomatic()) {
            flows.getDurationNs()
                    .ifPresent(nanos -> resolvedOptions.put(Options.DURATION.name(), Units.formatDuration(nanos)));
        }
        resolvedOptions.put(Options.SLEEP.name(), testPlan.getPrimaryFlow().sleeps() ? "sleep" : "poll");
        Map<String, String> facts = placement
                .map(read -> Map.of(Conditions.CORE_DISTANCE, read.beforeNs() + "," + read.afterNs()))
                .orElse(Map.of());
        List<Conditions> conditions = new ArrayList<>();
        for (FlowSetup setup : execution.getFlows()) {
            int index = conditions.size();
            conditions.add(new FlowConditions(setup.getFlow(), index, client, server)
                    .createConditions(setup.getRoute(), resolvedOptions)
                    .withFacts(facts)
                    .withNotes(Stream.concat(cpus.quotaWarning().stream(), flows.getWarning(index).stream())
                            .toList())
                    .withNotes(warnings));
        }
        return conditions;
    }
}
