package perftest.run;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import perftest.analysis.TrialSource;
import perftest.device.CopyTest;
import perftest.measure.DeviceEvent;
import perftest.measure.TrialSamples;
import perftest.measure.TrialVerdict;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.report.Report;
import perftest.result.IntervalReport;
import perftest.result.Observer;
import perftest.result.Progress;
import perftest.result.Result;
import perftest.result.RunContext;
import perftest.session.InterleavedTest;
import perftest.session.TestRunner;
import perftest.session.Trials;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.spec.Side;

/** Runs each test against one server, or on a local OpenCL device. */
public final class ServerTarget implements RunTarget {
    private final RunPlan plan;
    private final ServerConnection server;
    private final RunContext context;
    private final ReportingListener listener;
    private @Nullable TestRunner runner;
    private @Nullable Failure peerLoss;

    /** @param context its listener receives the events that the reports do not: routes, trials and retries */
    public ServerTarget(RunPlan plan, ServerConnection server, RunContext context) {
        this.plan = plan;
        this.server = server;
        listener = new ReportingListener(context.listener());
        this.context = context.withListener(listener);
    }

    @Override
    public Machines connect() {
        plan.getRequestedCpus().validateLocalCpus(Side.CLIENT);
        Map<String, String> machine = Map.of();
        if (plan.needsServer()) {
            machine = server.connect();
            plan.getRequestedCpus().requireWithin(Side.SERVER, server.getPermittedCpus());
        }
        if (!plan.needsSession()) {
            server.disconnect();
        }
        runner = new TestRunner(
                machine, context.withStopRequest(() -> context.isStopRequested() || server.isServerStopping()));
        return new Machines(machine, List.of());
    }

    @Override
    public void runTest(PlannedTest test, Report report) {
        listener.report = report;
        Trials.Outcome outcome = requireNonNull(runner).run(test, () -> open(test.plan()));
        outcome.results().forEach(report::result);
        recordPeerLoss(outcome);
    }

    @Override
    public TrialSequence createTrialSequence(PlannedTest test, Report report) {
        listener.report = report;
        InterleavedTest trials = requireNonNull(runner).createInterleaved(test, () -> open(test.plan()));
        return new TrialSequence() {
            @Override
            public List<Result> runTrial() {
                Optional<Trials.Outcome> outcome = trials.runTrial();
                outcome.ifPresent(ServerTarget.this::recordPeerLoss);
                return outcome.map(Trials.Outcome::results).orElse(List.of());
            }

            @Override
            public List<Result> interrupt() {
                return trials.interrupt();
            }
        };
    }

    private void recordPeerLoss(Trials.Outcome outcome) {
        peerLoss = outcome.loss();
        if (peerLoss != null) {
            server.abort();
        }
    }

    private TrialSource open(TestPlan test) {
        return test.runsOnDevice() && test.jvmOptions() == null
                ? new CopyTest(test, context)
                : server.open(test, listener);
    }

    @Override
    public Optional<String> getAbortReason() {
        if (peerLoss != null) {
            return Optional.of(Failure.describe(peerLoss));
        }
        return server.isServerStopping() && !context.isStopRequested()
                ? Optional.of("the server was told to stop")
                : Optional.empty();
    }

    /** Sends each event to the running test's report, or else to the caller's listener. */
    private static final class ReportingListener implements Observer {
        private final Observer listener;
        private volatile Report report = () -> {};

        ReportingListener(Observer listener) {
            this.listener = listener;
        }

        @Override
        public void onTrialStarted(int number) {
            report.onTrialStarted(number);
        }

        @Override
        public void onInterval(IntervalReport interval) {
            report.onInterval(interval);
        }

        @Override
        public void onTrial(int number, Column metric, double value, @Nullable TrialVerdict verdict) {
            listener.onTrial(number, metric, value, verdict);
        }

        @Override
        public void onConnected(String route) {
            listener.onConnected(route);
        }

        @Override
        public void onProgress(Progress progress) {
            report.onProgress(progress);
        }

        @Override
        public void onDeviceEvent(DeviceEvent event) {
            report.onDeviceEvent(event);
        }

        @Override
        public boolean acceptsSamples() {
            return report.acceptsSamples();
        }

        @Override
        public void onSamples(TrialSamples samples) {
            report.onSamples(samples);
        }

        @Override
        public void onRetry(String reason) {
            listener.onRetry(reason);
        }
    }
}
