package perftest.cli.launch;

import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import perftest.analysis.Conditions;
import perftest.analysis.TrialSource;
import perftest.cli.console.SignalHandler;
import perftest.cli.console.Terminal;
import perftest.cli.launch.ChildMessage.TrialFailed;
import perftest.cli.launch.ChildMessage.TrialMeasured;
import perftest.control.Channel;
import perftest.control.PeerLostException;
import perftest.measure.Deadline;
import perftest.measure.Measurement;
import perftest.measure.TrialSamples;
import perftest.plan.TestPlan;
import perftest.plan.TransportRegistry;
import perftest.result.Observer;
import perftest.spec.Failure;
import perftest.spec.SkipException;
import perftest.text.Units;

/** {@code --jvm}: each trial runs in a new pair of JVMs, with their own warm-up. */
final class FreshJvmTrials implements TrialSource {
    private static final long POLL_INTERVAL_NS = 50 * Units.MILLISECOND_NS;

    private final TestPlan testPlan;
    private final List<String> jvmOptions;
    private final ServerLauncher servers;
    private final Observer listener;
    private final Terminal terminal;
    private final BooleanSupplier stopRequested;
    private List<Conditions> conditions = List.of();

    FreshJvmTrials(
            TestPlan testPlan,
            ServerLauncher servers,
            Observer listener,
            Terminal terminal,
            BooleanSupplier stopRequested) {
        this.testPlan = testPlan;
        this.servers = servers;
        this.listener = listener;
        this.terminal = terminal;
        this.stopRequested = stopRequested;
        jvmOptions = Objects.requireNonNull(testPlan.jvmOptions());
    }

    @Override
    public List<Measurement> runTrial() {
        try (ChildProcess server = testPlan.runsOnDevice() ? null : servers.startServer(jvmOptions)) {
            boolean isCleanExit = false;
            try {
                TrialMeasured result = runClient();
                conditions = Conditions.mergeAll(conditions, result.conditions());
                listener.onConnected(result.route());
                isCleanExit = !stopRequested.getAsBoolean();
                return result.parts();
            } finally {
                // The server may be frozen or unreachable, and waiting for its exit would use up the timeout for
                // writing results.
                if (server != null && !isCleanExit) {
                    server.kill();
                }
            }
        }
    }

    private TrialMeasured runClient() {
        try (ChildProcess client = ChildProcess.startLocal(
                "the client's JVM",
                ChildProcess.TRIAL,
                jvmOptions,
                TransportRegistry.getPluginJars().keySet())) {
            Channel<ChildMessage> channel = client.startTrial(
                    new ChildMain.TrialOptions(
                            testPlan.getRequestedOptions(), servers.getClientOptions(), listener.acceptsSamples()),
                    createIntervalMonitor(),
                    terminal,
                    stopRequested);
            ChildMessage result = awaitResult(channel);
            if (result instanceof TrialFailed(String reason, boolean skipped)) {
                throw skipped ? new SkipException(reason) : new Failure(reason);
            }
            return channel.expect(result, TrialMeasured.class);
        } catch (PeerLostException e) {
            // The loss of this trial's JVM ends the test, not the batch.
            throw new Failure(Failure.describe(e));
        }
    }

    private Channel.Monitor<ChildMessage> createIntervalMonitor() {
        return new Channel.Monitor<>() {
            @Override
            public void onMessage(ChildMessage message) {
                if (message instanceof ChildMessage.IntervalEnded ended) {
                    listener.onInterval(ended.interval());
                }
            }
        };
    }

    private ChildMessage awaitResult(Channel<ChildMessage> channel) {
        ChildMessage result = null;
        while (result == null && !stopRequested.getAsBoolean()) {
            result = pollResult(channel, POLL_INTERVAL_NS);
        }
        if (result == null) {
            channel.announceStop();
            result = Deadline.after(servers.getClientOptions().timeoutClock, SignalHandler.CHILD_STOP_TIMEOUT_NS)
                    .await(blockingNs -> pollResult(channel, blockingNs));
        }
        if (result == null) {
            channel.abort();
            throw new Failure("interrupted, and the trial did not stop within "
                    + Units.formatDuration(SignalHandler.CHILD_STOP_TIMEOUT_NS));
        }
        return result;
    }

    /** Returns null after {@code blockingNs}, or after it has forwarded the trial's next samples. */
    private @Nullable ChildMessage pollResult(Channel<ChildMessage> channel, long blockingNs) {
        ChildMessage message = channel.poll(blockingNs);
        if (message instanceof ChildMessage.SamplesLogged(TrialSamples samples)) {
            listener.onSamples(samples);
            channel.send(new ChildMessage.SamplesSaved());
            return null;
        }
        return message;
    }

    @Override
    public List<Conditions> finish() {
        return conditions;
    }

    @Override
    public void close() {}
}
