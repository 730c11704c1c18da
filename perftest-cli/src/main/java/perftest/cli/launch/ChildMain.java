package perftest.cli.launch;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import perftest.analysis.TrialSource;
import perftest.cli.console.ExitCode;
import perftest.cli.console.SignalHandler;
import perftest.cli.launch.ChildMessage.ServerListening;
import perftest.cli.launch.ChildMessage.TrialFailed;
import perftest.cli.launch.ChildMessage.TrialMeasured;
import perftest.cli.launch.ChildMessage.TrialStarted;
import perftest.cluster.Agent;
import perftest.cluster.ClusterMessage;
import perftest.control.AuthToken;
import perftest.control.Channel;
import perftest.control.PeerLostException;
import perftest.control.Protocol;
import perftest.control.RecordCodec;
import perftest.control.Timeouts;
import perftest.device.CopyTest;
import perftest.measure.TrialSamples;
import perftest.plan.TestPlan;
import perftest.platform.MachineInfo;
import perftest.platform.cpu.CpuList;
import perftest.platform.jvm.DaemonThreads;
import perftest.result.IntervalReport;
import perftest.result.Observer;
import perftest.result.RunContext;
import perftest.session.Client;
import perftest.session.ClientOptions;
import perftest.session.Server;
import perftest.session.ServerLog;
import perftest.session.ServerOptions;
import perftest.spec.Failure;
import perftest.spec.SkipException;
import perftest.text.Units;
import perftest.transport.socket.SocketPaths;

/** The entry points of a {@link ChildProcess}: a server for one client, a single trial, or a cluster agent. */
public final class ChildMain {
    record TrialOptions(Map<String, String> test, ClientOptions client, boolean logsSamples) {}

    private ChildMain() {}

    public static ExitCode runServer(SignalHandler signals) {

        DaemonThreads.start("perftest-preload", ChildMain::preloadClasses);
        ServerOptions options = RecordCodec.decode(ServerOptions.class, System.in);
        // This unpacks a file, which a server that is killed before it has its options would leave behind.
        DaemonThreads.start("perftest-preload", SocketPaths::hasNativeLibrary);
        try (Server server = Server.start(options, ServerLog.NONE)) {
            signals.setStopActions(server::close, () -> {});
            connectToParent(Timeouts.NONE, signals)
                    .send(new ServerListening(server.address().getPort()));
            return server.awaitClient(options.timeoutNs + ServerLauncher.CONNECT_TIMEOUT_NS) && server.awaitEnd()
                    ? ExitCode.OK
                    : ExitCode.FAILED;
        }
    }

    /** Loads commonly used classes while the parent is still starting. */
    private static void preloadClasses() {
        MachineInfo.describe();
        AuthToken.generateRandomHex(1);
        TestPlan.parse("");
        CpuList.canPin();
    }

    public static ExitCode runAgent(SignalHandler signals) {
        ServerOptions options = RecordCodec.decode(ServerOptions.class, System.in);
        signals.setStopActions(() -> {}, () -> {});
        Optional<String> loss = Agent.serve(
                options,
                () -> openChannel(ClusterMessage.PROTOCOL, Timeouts.of(options.timeoutClock, options.timeoutNs)),
                signals);
        return loss.isEmpty() ? ExitCode.OK : ExitCode.FAILED;
    }

    public static ExitCode runTrial(SignalHandler signals) {
        TrialOptions options = RecordCodec.decode(TrialOptions.class, System.in);
        Queue<Client> connected = new ConcurrentLinkedQueue<>();
        signals.setStopActions(() -> {}, () -> connected.forEach(Client::abort));
        Channel<ChildMessage> parent = connectToParent(
                new Timeouts(options.client().timeoutClock, Units.UNLIMITED, options.client().timeoutNs, 0), signals);
        parent.send(new TrialStarted());
        parent.send(measureTrial(options, signals, parent, connected::add));
        try {
            // The parent closes standard input once it has read the result.
            parent.receive();
            return ExitCode.FAILED;
        } catch (PeerLostException inputClosed) {
            return ExitCode.OK;
        }
    }

    private static ChildMessage measureTrial(
            TrialOptions options,
            BooleanSupplier stopRequested,
            Channel<ChildMessage> parent,
            Consumer<Client> onConnected) {
        TestPlan testPlan = TestPlan.parse(options.test());
        StringBuilder route = new StringBuilder();
        Observer listener = new Observer() {
            @Override
            public void onConnected(String text) {
                route.append(text);
            }

            @Override
            public boolean acceptsSamples() {
                return options.logsSamples();
            }

            @Override
            public void onSamples(TrialSamples samples) {
                parent.send(new ChildMessage.SamplesLogged(samples));
                parent.receive(ChildMessage.SamplesSaved.class);
            }

            @Override
            public void onInterval(IntervalReport interval) {
                parent.send(new ChildMessage.IntervalEnded(interval));
            }
        };
        try (Client client = testPlan.runsOnDevice()
                        ? null
                        : Client.connect(options.client(), RunContext.of(stopRequested), notice -> {});
                TrialSource source = client == null
                        ? new CopyTest(
                                testPlan,
                                RunContext.of(stopRequested)
                                        .withListener(listener)
                                        .withIntervalNs(options.client().intervalNs))
                        : client.open(testPlan, listener)) {
            if (client != null) {
                onConnected.accept(client);
            }
            return new TrialMeasured(source.runTrial(), source.finish(), route.toString());
        } catch (Failure e) {
            // Losing this trial's own server ends the test, not the batch.
            return new TrialFailed(Failure.describe(e), e instanceof SkipException);
        }
    }

    private static <M> Channel<M> openChannel(Protocol<M> protocol, Timeouts timeouts) {
        OutputStream out = ChildOutput.createChunkWriter(new FileOutputStream(FileDescriptor.out));
        return new Channel<>(protocol, new Channel.Streams(System.in, out, () -> {}), "the parent", timeouts).start();
    }

    /** Stops this process when the parent requests it or closes this process's standard input. */
    private static Channel<ChildMessage> connectToParent(Timeouts timeouts, SignalHandler signals) {
        Channel<ChildMessage> channel = openChannel(ChildMessage.PROTOCOL, timeouts);
        CompletableFuture<Boolean> stopRequest = new CompletableFuture<>();
        channel.setMonitors(List.of(new Channel.Monitor<ChildMessage>() {
            @Override
            public void onPeerStopping() {
                stopRequest.complete(true);
            }

            @Override
            public void onLoss(PeerLostException cause) {
                stopRequest.complete(true);
            }
        }));
        DaemonThreads.start("perftest-parent", () -> {
            if (stopRequest.join() && !signals.stop()) {
                Runtime.getRuntime().halt(ExitCode.FAILED.code);
            }
        });
        return channel;
    }
}
