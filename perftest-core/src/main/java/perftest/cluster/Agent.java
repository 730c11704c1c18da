package perftest.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import perftest.analysis.PairMatrix;
import perftest.cluster.ClusterMessage.Bye;
import perftest.cluster.ClusterMessage.Done;
import perftest.cluster.ClusterMessage.Ready;
import perftest.cluster.ClusterMessage.Run;
import perftest.cluster.ClusterMessage.StartMeasurement;
import perftest.cluster.ClusterMessage.Steady;
import perftest.cluster.ClusterMessage.Stop;
import perftest.control.AuthToken;
import perftest.control.Channel;
import perftest.control.PeerLostException;
import perftest.plan.PlannedTest;
import perftest.platform.MachineInfo;
import perftest.platform.cpu.CpuList;
import perftest.platform.jvm.DaemonThreads;
import perftest.report.file.JsonFile;
import perftest.result.Observer;
import perftest.result.RunContext;
import perftest.session.Client;
import perftest.session.Server;
import perftest.session.ServerLog;
import perftest.session.ServerOptions;
import perftest.session.StartBarrier;
import perftest.session.TestRunner;
import perftest.session.Trials;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * Runs on each host of a cluster run. It serves the other hosts, and runs tests as their client on the coordinator's
 * command. Commands arrive only over the channel that it was started with, never through its port.
 */
public final class Agent {
    private static final long POLL_INTERVAL_NS = 50 * Units.MILLISECOND_NS;

    private final Server server;
    private final String token;

    /** Each pair's future measurement duration in nanoseconds, by the rank of its server. */
    private final Map<Integer, CompletableFuture<Long>> pendingStarts = new ConcurrentHashMap<>();

    private final Set<Client> clients = ConcurrentHashMap.newKeySet();
    private final AtomicInteger runningPairCount = new AtomicInteger();
    private volatile boolean stopping;

    private Agent(ServerOptions options) {
        options.keep = true;
        options.maxClients = PairMatrix.MAX_HOSTS;
        options.maxDurationNs = options.maxDurationNs > 0 ? options.maxDurationNs : Units.UNLIMITED;
        options.token = AuthToken.generateRandomHex(32);
        token = options.token;
        server = Server.start(options, ServerLog.NONE);
    }

    /**
     * Returns when the coordinator sends {@code Bye} or is lost, or after a stop request once its pairs have ended.
     *
     * @return why the coordinator was lost, if it was
     */
    public static Optional<String> serve(
            ServerOptions options, Supplier<Channel<ClusterMessage>> connector, BooleanSupplier stopRequested) {
        Agent agent = new Agent(options);
        try (agent.server;
                Channel<ClusterMessage> channel = connector.get()) {
            channel.setMonitors(List.of(new Channel.Monitor<ClusterMessage>() {
                @Override
                public void onMessage(ClusterMessage message) {
                    agent.dispatchCommand(message, channel);
                }
            }));
            channel.send(new Ready(
                    agent.server.address().getPort(),
                    agent.token,
                    MachineInfo.getBootId(),
                    CpuList.readUsable(),
                    MachineInfo.describe()));
            return agent.awaitEnd(channel, stopRequested);
        } finally {
            agent.stop();
            agent.clients.forEach(Client::abort);
        }
    }

    private Optional<String> awaitEnd(Channel<ClusterMessage> channel, BooleanSupplier stopRequested) {
        try {
            while (!stopRequested.getAsBoolean() || runningPairCount.get() > 0 || !server.isClosed()) {
                if (stopRequested.getAsBoolean() && !server.isStopping()) {
                    stop();
                    server.stop();
                }
                if (channel.poll(POLL_INTERVAL_NS) instanceof Bye) {
                    break;
                }
            }
            return Optional.empty();
        } catch (PeerLostException e) {
            return Optional.of(Failure.describe(e));
        }
    }

    private void dispatchCommand(ClusterMessage message, Channel<ClusterMessage> channel) {
        switch (message) {
            case Run(PairCommand command) -> startPair(command, channel);
            case StartMeasurement(int serverRank, long durationNs) ->
                pendingStarts
                        .getOrDefault(serverRank, new CompletableFuture<>())
                        .complete(durationNs);
            case Stop _ -> stop();
            default -> {}
        }
    }

    private void stop() {
        stopping = true;
        pendingStarts.values().forEach(start -> start.complete(0L));
    }

    private void startPair(PairCommand command, Channel<ClusterMessage> channel) {
        runningPairCount.incrementAndGet();
        DaemonThreads.start("perftest-pair", () -> {
            Trials.Outcome outcome = runPair(command, channel);
            channel.send(new Done(
                    command.pair().server(),
                    command.addPairColumns(outcome.results()).stream()
                            .map(JsonFile::formatLine)
                            .toList(),
                    outcome.loss() != null));
            runningPairCount.decrementAndGet();
        });
    }

    private Trials.Outcome runPair(PairCommand command, Channel<ClusterMessage> channel) {
        StartBarrier barrier = requestedDurationNs -> {
            CompletableFuture<Long> start = new CompletableFuture<>();
            pendingStarts.put(command.pair().server(), start);
            channel.send(new Steady(command.pair().server(), requestedDurationNs));
            return stopping ? CompletableFuture.completedFuture(0L) : start;
        };
        PlannedTest test = command.parseTest();
        try (Client client = Client.connect(command.options(), RunContext.of(() -> stopping), notice -> {})) {
            clients.add(client);
            try {
                return new TestRunner(Map.of(), RunContext.of(() -> stopping || client.isServerStopping()))
                        .run(
                                test,
                                () -> client.open(
                                        test.plan(), Observer.NONE, command.synchronizedStart() ? barrier : null));
            } finally {
                clients.remove(client);
            }
        } catch (RuntimeException | Error e) {
            return new Trials.Outcome(
                    command.createFailedResults(new Failure(Failure.describe(e))),
                    e instanceof PeerLostException loss ? loss : null);
        }
    }
}
