package perftest.session;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.control.Channel;
import perftest.engine.FlowInitiator;
import perftest.engine.InitiatorGroup;
import perftest.engine.ResponderGroup;
import perftest.engine.StallDetector;
import perftest.engine.WorkerContext;
import perftest.engine.WorkerGroup;
import perftest.plan.FlowPlan;
import perftest.plan.Repetition;
import perftest.plan.TestPlan;
import perftest.platform.LocalAddress;
import perftest.platform.cpu.CpuList;
import perftest.result.RunContext;
import perftest.session.SessionMessage.PathChoice;
import perftest.session.SessionMessage.PathOffer;
import perftest.session.listen.Listener;
import perftest.spec.Failure;
import perftest.text.Units;
import perftest.transport.DataPath;
import perftest.transport.Endpoint;
import perftest.workload.FlowRoutes;

/**
 * One end's part in a test: the links and the workers of each flow. The calls are {@link #connect}, {@link #start}, and
 * then {@link #finish} or {@link #cancel}. {@link #abort} and {@link #close} may follow any of them.
 */
final class PeerExecution implements AutoCloseable {
    /** The part of the server's grace period that trials may use. The rest is for warm-up. */
    private static final long LIMIT_GRACE_NS = 2 * Units.SECOND_NS;

    private static final String LOAD_BALANCER_HINT =
            "if several servers share this address, as behind a load balancer, connect to one of them directly";

    private final Session session;
    private final TestPlan testPlan;
    private final int testNumber;
    private final @Nullable Listener listener;
    private final List<FlowSetup> setups = new ArrayList<>();
    private final List<WorkerGroup<?>> groups = new CopyOnWriteArrayList<>();

    private final Map<Integer, FlowInitiator> initiators = new HashMap<>();
    private Runnable unpinListener = () -> {};
    private CpuList cpus = CpuList.ANY;
    private boolean cpuOversubscribed;

    /** @param listener null on the client */
    PeerExecution(Session session, TestPlan testPlan, int testNumber, @Nullable Listener listener) {
        this.session = session;
        this.testPlan = testPlan;
        this.testNumber = testNumber;
        this.listener = listener;
    }

    /** Returns how much longer than planned each trial may take, if the whole test is limited to {@code limitNs}. */
    static long getSpareNs(TestPlan testPlan, long limitNs) {
        return limitNs == Units.UNLIMITED
                ? limitNs
                : (limitNs + LIMIT_GRACE_NS - testPlan.getPlannedNs())
                        / (testPlan.getDuration().repetition() instanceof Repetition.Fixed(int trialCount)
                                ? trialCount
                                : 1);
    }

    /** @param device the client's {@code -d}; empty for none */
    void connect(String device) {
        DataPaths.Selection routed = DataPaths.Selection.of(List.of(
                listener == null
                        ? DataPath.to(session.remote())
                        : new DataPath(session.local(), null, "", true, LOAD_BALANCER_HINT)));
        DataPaths.Selection chosen = device.isEmpty() ? routed : negotiatePaths(device);
        int linkCount = 0;
        int threadCount = 0;
        for (FlowPlan flow : testPlan.flows()) {
            DataPaths.Selection selection = flow.transport().isNetwork() ? chosen : routed;
            FlowSetup setup = new FlowSetup(
                    session,
                    flow,
                    new FlowSetup.Indexes(testNumber, setups.size(), threadCount, linkCount),
                    selection.paths().stream().limit(flow.threads()).toList(),
                    listener);
            setups.add(setup);
            if (listener == null) {
                selection.getWarnings(flow.threads()).forEach(setup::addWarning);
            }
            setup.connect();
            threadCount += flow.threads();
            linkCount += flow.getSocketCount();
        }
        if (listener != null && testPlan.flows().stream().anyMatch(PeerExecution::connectsDuringRun)) {
            unpinListener = listener.pin();
        }
    }

    private static boolean connectsDuringRun(FlowPlan flow) {
        return flow.transport().isNetwork()
                && FlowRoutes.createLinkRequest(flow).extra().perRequest();
    }

    private DataPaths.Selection negotiatePaths(String device) {

        List<LocalAddress> localAddresses = LocalAddress.listAll();
        if (listener == null) {
            PathOffer offer = session.receive(PathOffer.class);
            DataPaths.Negotiation chosen = DataPaths.choosePaths(
                    device,
                    offer,
                    session.remote(),
                    localAddresses,
                    address -> LocalAddress.findSourceAddress(address, localAddresses));
            session.control().send(chosen.reply());
            return chosen.selection();
        }
        PathOffer offer = DataPaths.createOffer(listener, localAddresses);
        session.control().send(offer);
        PathChoice reply = session.receive(PathChoice.class);
        return DataPaths.Selection.of(DataPaths.acceptPaths(reply, offer, session.local(), localAddresses));
    }

    /**
     * Starts the workers of every flow, and waits until they are set up.
     *
     * @param onFailure receives each flow's first failure, and the watchdog's
     * @return the monitors that the channel needs while the workers run
     */
    List<Channel.Monitor<SessionMessage>> start(
            CpuList workerCpus, RunContext context, long spareNs, double spareBitrate, Consumer<Failure> onFailure) {
        cpus = workerCpus;
        int cpuCount = cpus.isAny()
                ? Runtime.getRuntime().availableProcessors()
                : cpus.getOccupiedCpus(testPlan.getThreadCount(), cpus).size();
        cpuOversubscribed = context.cpuOversubscribed() || testPlan.getThreadCount() > cpuCount;
        List<StallDetector> detectors = new ArrayList<>();
        List<Channel.Monitor<SessionMessage>> monitors = new ArrayList<>();
        for (FlowSetup setup : setups) {
            WorkerContext workers = new WorkerContext(
                    setup.getFlow(),
                    setup.getEndpoints(),
                    setup.getFlowCpus(cpus),
                    context.withCpuOversubscribed(cpuOversubscribed),
                    session.options().timeoutNs);
            SnapshotRelay relay = new SnapshotRelay(
                    session.control(), groups.size(), setup.getFlow().threads());
            if (setup.getFlow().initiator() == session.side()) {
                InitiatorGroup group = new InitiatorGroup(workers, session.warmCode(), spareNs, spareBitrate, relay);
                monitors.add(relay.deliverTo(group));
                initiators.put(groups.size(), group);
                groups.add(group);
            } else {
                ResponderGroup group = new ResponderGroup(workers, relay::send);
                monitors.add(relay.deliverTo(group));
                groups.add(group);
            }
            detectors.add(groups.getLast().start(onFailure));
        }
        monitors.addFirst(new Watchdog(session, setups, StallDetector.of(detectors), onFailure));
        return monitors;
    }

    List<FlowSetup> getFlows() {
        return setups;
    }

    /** Returns the initiators that run on this end, by flow index. */
    Map<Integer, FlowInitiator> getInitiators() {
        return initiators;
    }

    /** Thread-safe. */
    void abort(Failure cause) {
        groups.forEach(group -> group.abort(cause));
    }

    /** After the last trial: stops the workers, and checks this end's buffers. */
    void finish() {
        groups.forEach(WorkerGroup::finish);
    }

    /** After both ends have finished: closes the connections whose failure to close fails the test. */
    void shutDown() {
        setups.forEach(setup -> setup.getEndpoints().forEach(Endpoint::shutDown));
    }

    /** Stops the workers of a test that did not complete, and returns the failures that the cancellation did not cause. */
    List<Failure> cancel() {
        return groups.stream().flatMap(group -> group.cancel().stream()).toList();
    }

    /** @param cpusAreChosen whether perftest, not the user, chose the CPUs */
    PeerReport createReport(boolean cpusAreChosen) {
        return new PeerReport(
                cpuOversubscribed,
                setups.stream()
                        .map(setup -> setup.createReport(cpus, cpusAreChosen))
                        .toList());
    }

    /** Closes the workers before the links, whose memory they use. */
    @Override
    public void close() {

        try {
            CloseHelper.closeAll(Stream.concat(groups.stream(), setups.stream()).toList());
        } finally {
            unpinListener.run();
        }
    }
}
