package perftest.session;

import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.analysis.TrialSource;
import perftest.control.Channel;
import perftest.control.PeerLostException;
import perftest.control.Timeouts;
import perftest.measure.Deadline;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.plan.WarmUpPlanner;
import perftest.platform.MachineInfo;
import perftest.platform.cpu.CpuList;
import perftest.platform.jvm.WarmedLoaders;
import perftest.result.Observer;
import perftest.result.Result;
import perftest.result.RunContext;
import perftest.session.SessionMessage.Bye;
import perftest.session.SessionMessage.Hello;
import perftest.session.SessionMessage.Queued;
import perftest.session.SessionMessage.Refused;
import perftest.session.SessionMessage.Welcome;
import perftest.session.cpu.CpuPlanner;
import perftest.session.cpu.HostCpus;
import perftest.session.cpu.PlacementMonitor;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.spec.JvmOptions;
import perftest.spec.Side;
import perftest.spec.TestSpec;
import perftest.text.Units;

/** A session with a server, which runs tests sequentially. */
public final class Client implements AutoCloseable {
    private static final long QUEUE_POLL_NS = 100 * Units.MILLISECOND_NS;

    private final Session session;

    private final RunContext context;
    private final Map<String, String> serverMachine;
    private final CpuList permittedServerCpus;
    private final CpuPlanner cpus;
    private final PlacementMonitor placementMonitor = new PlacementMonitor();
    private final TestRunner runner;

    /** The resolved options of the warm-up tests that have already run. */
    private final Set<Map<String, String>> warmedUp = new HashSet<>();

    private int testCount;

    private Client(Session session, ClientOptions options, RunContext context, Welcome welcome) {
        this.session = session;
        Channel<SessionMessage> control = session.control();
        this.context = context.withStopRequest(() -> context.isStopRequested() || control.isPeerStopping())
                .withIntervalNs(options.intervalNs)
                .withCpuOversubscribed(options.cpuOversubscribed);
        serverMachine = welcome.machine();
        permittedServerCpus = welcome.cpus().permitted();
        runner = new TestRunner(serverMachine, this.context);
        cpus = new CpuPlanner(
                HostCpus.read(options.cpus),
                welcome.cpus(),
                options.serverCpus,
                welcome.sameMachine(),
                options.choosesCpus,
                options.cpuOversubscribed);
    }

    public static Client connect(ClientOptions options) {
        return connect(options, RunContext.DEFAULT, notice -> {});
    }

    /**
     * @param context its stop request ends any wait or running test, and its listener observes {@link #run}; the
     *     report interval and the CPU oversubscription come from {@code options}
     * @param notices receives one line per cause of delay: the server is not listening yet, or is busy
     */
    public static Client connect(ClientOptions options, RunContext context, Consumer<String> notices) {
        JvmOptions.requireOpenPackages(Client.class.getModule());
        SocketChannel socket = new ServerConnector(options).connectWithRetries(context.stopRequest(), notices);
        InetSocketAddress local = (InetSocketAddress) socket.socket().getLocalSocketAddress();
        InetSocketAddress remote = (InetSocketAddress) socket.socket().getRemoteSocketAddress();
        Timeouts timeouts = authenticate(socket, options);
        Channel<SessionMessage> control =
                new Channel<>(SessionMessage.PROTOCOL, Channel.Streams.of(socket), "the server", timeouts);
        try {
            control.enterPhase("hello");
            control.start().send(new Hello(MachineInfo.getBootId(), options.codeIsWarm));
            Welcome welcome = awaitWelcome(control, context, notices);
            Session session = new Session(
                    Side.CLIENT,
                    options,
                    control,
                    welcome.id(),
                    local,
                    remote,
                    timeouts.getHeartbeatIntervalNs(),
                    welcome.sameMachine(),
                    welcome.maxTestNs(),
                    new WarmedLoaders(options.codeIsWarm));
            return new Client(session, options, context, welcome).checkServerCpus(options.serverCpus, welcome.cpus());
        } catch (RuntimeException e) {
            control.abort();
            throw e;
        }
    }

    private static Timeouts authenticate(SocketChannel socket, ClientOptions options) {
        try {
            return options.createHandshake("the server").connect(socket, false);
        } catch (Failure e) {
            CloseHelper.quietClose(socket);
            throw new PeerLostException(Failure.describe(e));
        }
    }

    private static Welcome awaitWelcome(Channel<SessionMessage> control, RunContext context, Consumer<String> notices) {
        SessionMessage reply = control.receiveWithTimeout();
        if (reply instanceof Refused(String reason)) {
            throw new PeerLostException("the server refused the connection: " + reason);
        } else if (reply instanceof Queued) {
            notices.accept("the server is busy; waiting in its queue");
            control.enterPhase("the wait in the server's queue");
            do {
                if (context.isStopRequested() || control.isPeerStopping()) {
                    throw new PeerLostException(
                            (control.isPeerStopping() ? "the server was told to stop" : "interrupted") + " during "
                                    + control.getPhase());
                }
                reply = control.poll(QUEUE_POLL_NS);
            } while (reply == null);
        }
        return control.expect(reply, Welcome.class);
    }

    private Client checkServerCpus(CpuList requested, HostCpus server) {
        try {
            requested.requireWithin(server.permitted());
            return this;
        } catch (InputException e) {
            close();
            throw e.at("--server-cpus");
        }
    }

    /** Returns the CPUs that the server can pin threads to. */
    public CpuList getPermittedServerCpus() {
        return permittedServerCpus;
    }

    public Map<String, String> getServerMachine() {
        return serverMachine;
    }

    /** Runs all trials of a test, and returns the first flow's result. A failure or a skip is the result's status. */
    public Result run(TestSpec spec) {
        return runAll(spec).get(0);
    }

    /** Runs a test, and returns each flow's result: the two of {@code --bidir}, then those of {@code --load}. */
    public List<Result> runAll(TestSpec spec) {
        TestPlan testPlan = new TestPlan(spec.settings());
        return runner.run(new PlannedTest(List.of(), testPlan), () -> open(testPlan, context.listener()))
                .results();
    }

    /** Sets a test up on both ends. The session can run no other test until the returned source is closed. */
    public TrialSource open(TestPlan testPlan, Observer listener) {
        return open(testPlan, listener, null);
    }

    /** @param barrier delays each measurement window until the tests of other clients are steady too */
    public TrialSource open(TestPlan testPlan, Observer listener, @Nullable StartBarrier barrier) {
        ResourceBudget.Reservation reservation;
        try {
            reservation = ResourceBudget.reserve(testPlan, session);
        } catch (Failure e) {
            session.reportFailure(e);
            throw e;
        }
        try {
            WarmUpPlanner.of(testPlan)
                    .filter(warmUpPlan ->
                            !session.warmCode().isAllWarm() && !warmedUp.contains(warmUpPlan.getResolvedOptions()))
                    .ifPresent(warmUpPlan -> {
                        try (ClientExecution warmUpRun =
                                createExecution(warmUpPlan, Observer.NONE, null).connect(null)) {
                            warmUpRun.warmUp();
                            warmedUp.add(warmUpPlan.getResolvedOptions());
                        }
                    });
            return createExecution(testPlan, listener, barrier).connect(reservation);
        } catch (RuntimeException | Error e) {
            reservation.close();
            throw e;
        }
    }

    /** Returns whether the server received a stop request. A running test then ends with a partial result. */
    public boolean isServerStopping() {
        return session.control().isPeerStopping();
    }

    /** Closes the channel without sending {@link Bye}. Thread-safe. A stopping test keeps its partial result. */
    public void abort() {
        session.control().abort();
    }

    private ClientExecution createExecution(TestPlan testPlan, Observer listener, @Nullable StartBarrier barrier) {
        return new ClientExecution(
                session,
                cpus.planCpus(testPlan),
                ++testCount,
                context.withListener(listener),
                placementMonitor,
                barrier);
    }

    /** Sends {@link Bye}, and waits up to a second for the server to disconnect, so that the message is not lost. */
    @Override
    public void close() {
        EndOptions options = session.options();
        try (Channel<SessionMessage> control = session.control()) {
            control.enterPhase("goodbye");
            control.send(new Bye());
            Deadline.after(options.timeoutClock, Math.min(options.timeoutNs, Units.SECOND_NS))
                    .await(control::poll);
        } catch (PeerLostException disconnected) {
            return;
        }
    }
}
