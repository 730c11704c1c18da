package perftest.cli.command;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import perftest.cli.console.ClusterLog;
import perftest.cli.console.ExitCode;
import perftest.cli.launch.ProxyLoginLock;
import perftest.cluster.Coordinator;
import perftest.cluster.HostRegistry;
import perftest.cluster.Pairing;
import perftest.plan.PlannedTest;
import perftest.report.Report;
import perftest.run.RunPlan;
import perftest.run.RunTarget;
import perftest.session.ClientOptions;
import perftest.spec.InputException;

/** A run between pairs of hosts. */
final class ClusterRun extends PlanCommand {
    private final HostRegistry hosts;

    ClusterRun(RunRequest request, HostRegistry hosts) {
        super(request);
        this.hosts = hosts;
    }

    /** @param startHosts is called after every option has been validated */
    ExitCode run(Runnable startHosts) {
        if (options.intervals != null) {
            throw new InputException(
                    "--intervals cannot record pairs of hosts, which report only their results; --json has each pair's intervals");
        }
        RunPlan plan = request.loadPlan();
        if (options.longRun.interleave) {
            throw new InputException(
                    "--interleave needs one server: in a cluster, each pair runs all its trials in one round");
        } else if (options.samples != null) {
            throw new InputException("--samples needs one server: run the pair of interest with --ssh or HOST");
        } else if (options.dryRun) {
            return DryRun.printTests(plan, terminal.getStandardOutput());
        }
        ClientOptions clients = request.createEndpointConfig().createClientOptions();
        clients.bind = "";

        return runPlan(plan, reports -> {
            boolean mayPrint = !options.files.usesStandardOutput();
            if (mayPrint) {
                reports.add(options.table.createPairTable(terminal));
            }
            ClusterLog log = new ClusterLog(terminal, mayPrint && !options.table.csvTable);
            reports.add(log);
            Pairing pairing = Objects.requireNonNullElse(options.pairs, Pairing.ALL);
            return createTarget(new Coordinator(hosts, pairing, options.serial, clients, log, signals), startHosts);
        });
    }

    private RunTarget createTarget(Coordinator coordinator, Runnable startHosts) {
        return new RunTarget() {
            @Override
            public Machines connect() {
                startHosts.run();
                hosts.awaitStart(count -> {
                    if (!ProxyLoginLock.mayBePrompting()) {
                        terminal.setStatusLine("started " + count + " of " + hosts.size() + " hosts");
                    }
                });
                return new Machines(Map.of(), hosts.describeHosts());
            }

            @Override
            public void runTest(PlannedTest test, Report report) {
                coordinator.run(test, report);
            }

            @Override
            public long getResultCount(PlannedTest test) {
                return coordinator.getResultCount(test.plan());
            }
        };
    }

    @Override
    Map<String, String> getMeasurementOptions() {
        Map<String, String> values = new HashMap<>(super.getMeasurementOptions());
        values.put(
                "hosts",
                hosts.describeHosts().stream().map(host -> host.get("name")).collect(Collectors.joining(",")));
        return values;
    }

    @Override
    ExitCode adjustExitCode(ExitCode exitCode) {
        return hosts.hasLostHost() ? ExitCode.FAILED : exitCode;
    }
}
