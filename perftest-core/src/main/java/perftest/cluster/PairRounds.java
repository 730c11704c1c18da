package perftest.cluster;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import perftest.cluster.ClusterMessage.Done;
import perftest.cluster.ClusterMessage.Lost;
import perftest.cluster.ClusterMessage.Run;
import perftest.cluster.ClusterMessage.StartMeasurement;
import perftest.cluster.ClusterMessage.Steady;
import perftest.cluster.ClusterMessage.Stop;
import perftest.plan.PlannedTest;
import perftest.report.file.JsonFile;
import perftest.result.Result;
import perftest.result.Status;
import perftest.session.ClientOptions;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.spec.Side;
import perftest.text.Units;

/** Runs the rounds of one test. A round ends when each of its pairs has reported or lost its client. */
final class PairRounds {
    private final HostRegistry hosts;
    private final PlannedTest test;
    private final ClientOptions options;
    private final BooleanSupplier stopRequested;

    // The hosts that have run this test in each role, and so have JIT-compiled its code.
    private final BitSet warmClients = new BitSet();
    private final BitSet warmServers = new BitSet();

    record Row(Result result, String line) {}

    /** @param options shared by all clients, and modified for each pair */
    PairRounds(HostRegistry hosts, PlannedTest test, ClientOptions options, BooleanSupplier stopRequested) {
        this.hosts = hosts;
        this.test = test;
        this.options = options;
        this.stopRequested = stopRequested;
    }

    /** @param synchronizedStart whether the pairs' measurement windows start simultaneously */
    List<Row> run(List<HostPair> pairs, boolean synchronizedStart) {
        Map<HostPair, Done> replies = new HashMap<>();
        Set<HostPair> running = new HashSet<>();
        for (HostPair pair : pairs) {
            if (findLostHost(pair).isEmpty()) {
                hosts.get(pair.client()).send(new Run(createCommand(pair, synchronizedStart)));
                running.add(pair);
            }
        }
        awaitReplies(running, replies);
        // Parse only after the round, since this process may be one of those that measure.
        List<Row> rows = new ArrayList<>();
        pairs.forEach(pair -> rows.addAll(parseRows(pair, replies.get(pair))));
        // An interrupted pair is not a failure.
        rows.removeIf(row -> stopRequested.getAsBoolean() && row.result.status() == Status.FAILED);
        return rows;
    }

    private void awaitReplies(Set<HostPair> running, Map<HostPair, Done> replies) {
        Map<HostPair, Long> requestedDurationsNs = new HashMap<>();
        for (boolean stopSent = false; !running.isEmpty(); ) {
            if (stopRequested.getAsBoolean() && !stopSent) {
                stopSent = true;
                hosts.listHosts().forEach(host -> host.send(new Stop()));
            }
            HostRegistry.Event event = hosts.pollEvent();
            if (event == null) {
                continue;
            }
            int client = event.host().rank;
            switch (event.message()) {
                case Lost _ -> running.removeIf(pair -> pair.client() == client);
                case Steady(int server, long durationNs) ->
                    requestedDurationsNs.put(new HostPair(client, server), durationNs);
                case Done done -> {
                    HostPair pair = new HostPair(client, done.server());
                    if (running.remove(pair)) {
                        replies.put(pair, done);
                    }
                }
                default -> {}
            }
            requestedDurationsNs.keySet().retainAll(running);
            if (!requestedDurationsNs.isEmpty() && requestedDurationsNs.size() == running.size()) {
                long durationNs = Collections.max(requestedDurationsNs.values());
                requestedDurationsNs
                        .keySet()
                        .forEach(
                                pair -> hosts.get(pair.client()).send(new StartMeasurement(pair.server(), durationNs)));
                requestedDurationsNs.clear();
            }
        }
    }

    private Optional<String> findLostHost(HostPair pair) {
        return hosts.get(pair.client())
                .describeLoss()
                .or(() -> hosts.get(pair.server()).describeLoss());
    }

    private PairCommand createCommand(HostPair pair, boolean synchronizedStart) {
        HostState server = hosts.get(pair.server());
        if (server.ready != null) {
            options.host = server.getAddressFor(hosts.get(pair.client()), options.ipv6);
            options.port = server.ready.port();
            options.token = server.ready.token();
        }
        // A full timeout for each pair of an unreachable host would delay every round.
        options.connectTimeoutNs =
                server.isUnreachable(Side.SERVER) || hosts.get(pair.client()).isUnreachable(Side.CLIENT)
                        ? Units.SECOND_NS
                        : Units.UNLIMITED;
        options.codeIsWarm = warmClients.get(pair.client()) && warmServers.get(pair.server());
        return new PairCommand(
                test.path(),
                test.plan().getRequestedOptions(),
                options,
                pair,
                hosts.get(pair.client()).name,
                server.name,
                synchronizedStart);
    }

    private List<Row> parseRows(HostPair pair, @Nullable Done reply) {
        HostState server = hosts.get(pair.server());
        if (reply == null || (reply.serverLost() && server.lossReason != null)) {
            return createFailedRows(pair, findLostHost(pair).orElse("the pair did not run"));
        }
        HostState.recordConnection(hosts.get(pair.client()), server, !reply.serverLost());
        try {
            List<Row> rows = reply.resultLines().stream()
                    .map(line -> new Row(JsonFile.parse(line), line))
                    .toList();
            if (!rows.stream()
                    .allMatch(row ->
                            row.result.isPair() && HostPair.of(row.result).equals(pair))) {
                throw new InputException("the ranks do not match the pair");
            } else if (rows.get(0).result.status() == Status.OK) {
                warmClients.set(pair.client());
                warmServers.set(pair.server());
            }
            return rows;
        } catch (InputException e) {
            return createFailedRows(pair, "invalid result from the agent: " + Failure.describe(e));
        }
    }

    private List<Row> createFailedRows(HostPair pair, String reason) {
        PairCommand command = createCommand(pair, false);
        return command.addPairColumns(command.createFailedResults(new Failure(reason))).stream()
                .map(result -> new Row(result, JsonFile.formatLine(result)))
                .toList();
    }
}
