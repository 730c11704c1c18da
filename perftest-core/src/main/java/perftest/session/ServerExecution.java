package perftest.session;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import perftest.control.Channel;
import perftest.plan.TestPlan;
import perftest.platform.cpu.CpuList;
import perftest.result.RunContext;
import perftest.session.SessionMessage.Done;
import perftest.session.SessionMessage.Ready;
import perftest.session.SessionMessage.TestRequest;
import perftest.spec.Failure;

/** The server's end of one test, from the connection of its links until the client's {@link Done}. */
final class ServerExecution implements AutoCloseable {
    private final Session session;
    private final Channel<SessionMessage> control;
    private final PeerExecution execution;
    private final long maxLogBytes;
    private final Consumer<Failure> reporter;
    private final Map<Integer, InitiatorService> initiators = new HashMap<>();
    private final AtomicBoolean failed = new AtomicBoolean();
    private volatile boolean stopRequested;

    /**
     * @param maxLogBytes bounds each flow's log of samples
     * @param reporter sends a failure to the log and to the client
     */
    ServerExecution(Session session, PeerExecution execution, long maxLogBytes, Consumer<Failure> reporter) {
        this.maxLogBytes = maxLogBytes;
        this.session = session;
        this.execution = execution;
        this.reporter = reporter;
        control = session.control();
    }

    /** Runs the phases of a test in order. {@code onSetUp} runs once the workers have their buffers. */
    PeerReport run(TestRequest request, TestPlan testPlan, CpuList cpus, double spareBitrate, Runnable onSetUp) {
        RunContext context = RunContext.of(() -> stopRequested).withCpuOversubscribed(request.cpuOversubscribed());
        List<Channel.Monitor<SessionMessage>> monitors =
                execution.start(cpus, context, request.spareNs(), spareBitrate, this::fail);
        execution
                .getInitiators()
                .forEach((index, initiator) ->
                        initiators.put(index, new InitiatorService(control, index, initiator, this::fail)));
        control.setMonitors(monitors);
        onSetUp.run();
        control.send(new Ready());
        session.receive(Ready.class);

        control.enterPhase("the run", session.getRunLimitNs(testPlan));
        boolean completed =
                dispatchCommands().completed() && initiators.values().stream().noneMatch(InitiatorService::isBusy);

        control.enterPhase("the exchange of results", session.getSetUpLimitNs(testPlan));
        return completed ? finish(request) : cancel();
    }

    private Done dispatchCommands() {
        SessionMessage message = control.receive();
        for (; message instanceof FlowMessage.Command command; message = control.receive()) {
            InitiatorService initiator = initiators.get(command.flow());
            if (initiator == null) {
                throw control.createViolation("the server does not initiate flow " + command.flow());
            }
            switch (command) {
                case FlowMessage.WarmUp warmUp -> initiator.startWarmUp(Math.min(warmUp.maxLogBytes(), maxLogBytes));
                case FlowMessage.ReadSamples _ -> initiator.startSampleRead();
                case FlowMessage.Measure measure -> initiator.startTrial(measure.intervalNs(), measure.isShared());
                case FlowMessage.OpenWindow open ->
                    initiator.getBarrier().opened().complete(open.durationNs());
                case FlowMessage.EndTraffic _ -> initiator.getBarrier().closed().complete(true);
                case FlowMessage.Stop _ -> stopRequested = true;
            }
        }
        return control.expect(message, Done.class);
    }

    private PeerReport finish(TestRequest request) {
        try {
            execution.finish();
            execution.shutDown();
            return execution.createReport(request.cpusAreChosen());
        } catch (Failure e) {
            fail(e);
            return PeerReport.UNKNOWN;
        }
    }

    /** The client may have cancelled because of a failure on this end, which it noticed first. */
    private PeerReport cancel() {
        control.clearMonitors();
        boolean wasReported = failed.getAndSet(true);
        execution.cancel().stream().filter(_ -> !wasReported).findFirst().ifPresent(reporter);
        return PeerReport.UNKNOWN;
    }

    /** The first failure of any flow stops them all. Thread-safe. */
    private void fail(Failure cause) {
        if (failed.compareAndSet(false, true)) {
            reporter.accept(cause);
        }
        execution.abort(cause);
    }

    @Override
    public void close() {
        control.clearMonitors();
        failed.set(true);
        execution.abort(new Failure("the test is over"));
        initiators.values().forEach(InitiatorService::close);
    }
}
