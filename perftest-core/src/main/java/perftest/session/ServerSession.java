package perftest.session;

import java.util.concurrent.atomic.AtomicBoolean;
import perftest.control.Channel;
import perftest.control.PeerLostException;
import perftest.plan.Applicability;
import perftest.plan.TestPlan;
import perftest.platform.MachineInfo;
import perftest.platform.cpu.CpuList;
import perftest.session.SessionMessage.Bye;
import perftest.session.SessionMessage.Closed;
import perftest.session.SessionMessage.Done;
import perftest.session.SessionMessage.Failed;
import perftest.session.SessionMessage.Ready;
import perftest.session.SessionMessage.TestRequest;
import perftest.session.SessionMessage.Welcome;
import perftest.session.cpu.HostCpus;
import perftest.session.listen.Listener;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.spec.SkipException;

/** Serves the tests of one admitted client. All of the client's input is validated before use. */
final class ServerSession {
    private final Session session;
    private final Channel<SessionMessage> control;
    private final ServerOptions options;
    private final Listener listener;
    private final RunningTests running;
    private final ServerLog log;
    private final AtomicBoolean anyFailed = new AtomicBoolean();

    ServerSession(Session session, ServerOptions options, Listener listener, RunningTests running, ServerLog log) {
        this.running = running;
        this.session = session;
        this.control = session.control();
        this.options = options;
        this.listener = listener;
        this.log = log;
    }

    /** Serves until the client's {@link Bye}, and returns true if no test failed on the server. */
    boolean serve() {
        control.send(new Welcome(
                session.id(),
                session.sameMachine(),
                session.maxTestNs(),
                HostCpus.read(options.cpus),
                MachineInfo.describe()));
        TestPlan defaultTest = TestPlan.parse("");
        for (int testCount = 0; ; ) {
            control.enterPhase("the pause between tests", session.getRunLimitNs(defaultTest));
            SessionMessage message = control.receive();
            switch (message) {
                case Bye _ -> {
                    return !anyFailed.get();
                }
                case Failed failed -> {
                    log.note((failed.skipped() ? "skipped" : "failed") + " on the client: " + failed.reason());
                    control.send(new Ready());
                }
                default -> {
                    control.enterPhase("set-up", session.getSetUpLimitNs(defaultTest));
                    control.send(runTest(control.expect(message, TestRequest.class), ++testCount));
                }
            }
        }
    }

    /** Returns after the client's {@link Done}, whatever the test's outcome. */
    private Closed runTest(TestRequest request, int testNumber) {
        try {
            CpuList cpus = request.cpus().isAny() || (request.cpusAreChosen() && !CpuList.canPin())
                    ? options.cpus
                    : request.cpus();
            TestPlan testPlan = parseAndValidate(request, cpus);
            control.enterPhase("set-up", session.getSetUpLimitNs(testPlan));
            try (RunningTests.Entry entry = running.register(testPlan);
                    ResourceBudget.Reservation reservation = ResourceBudget.reserve(testPlan, session);
                    PeerExecution end = new PeerExecution(session, testPlan, testNumber, listener);
                    ServerExecution execution =
                            new ServerExecution(session, end, options.maxSize, this::reportFailure)) {
                end.connect(request.device());
                if (!request.isWarmUp()) {
                    end.getFlows().forEach(setup -> log.flowStarted(setup.getFlow(), setup.getRoute()));
                }
                PeerReport report =
                        execution.run(request, testPlan, cpus, entry.spareBitrate, reservation::markAllocated);
                return new Closed(report, entry.hasOverlapped());
            } finally {
                listener.getAcceptor().releaseClosedListeners();
            }
        } catch (PeerLostException e) {
            throw e;
        } catch (Session.CancelledException e) {
            return new Closed(PeerReport.UNKNOWN, false);
        } catch (RuntimeException | Error e) {
            reportFailure(Failure.of("cannot set up the test", e));
            // The client may have sent a step of the set-up before it received the failure.
            while (!(control.receive() instanceof Done)) {}
            return new Closed(PeerReport.UNKNOWN, false);
        }
    }

    private TestPlan parseAndValidate(TestRequest request, CpuList cpus) {
        try {
            TestPlan testPlan = TestPlan.parseShared(request.options());
            if (testPlan.runsOnDevice()) {
                throw new InputException("a server cannot run the copy test");
            }
            Applicability.check(testPlan);
            options.checkLimits(testPlan, Math.max(testPlan.getPlannedNs(), request.plannedNs()));
            cpus.requireWithin(CpuList.readPermitted());
            return testPlan;
        } catch (InputException e) {
            throw new Failure(Failure.describe(e));
        }
    }

    private void reportFailure(Failure failure) {
        if (!(failure instanceof PeerLostException)) {
            anyFailed.compareAndSet(false, !(failure instanceof SkipException));
            log.note((failure instanceof SkipException ? "skipped: " : "failed: ") + Failure.describe(failure));
            control.send(Failed.of(failure));
        }
    }
}
