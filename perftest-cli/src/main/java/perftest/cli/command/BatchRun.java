package perftest.cli.command;

import java.util.Objects;
import java.util.Optional;
import perftest.cli.console.ExitCode;
import perftest.cli.console.ProgressLog;
import perftest.cli.launch.LauncherRank;
import perftest.cli.launch.ServerLauncher;
import perftest.platform.cpu.CpuList;
import perftest.platform.jvm.DaemonThreads;
import perftest.report.CompositeReport;
import perftest.result.RunContext;
import perftest.run.RunPlan;
import perftest.run.ServerTarget;
import perftest.session.ClientOptions;
import perftest.session.ServerOptions;
import perftest.spec.InputException;
import perftest.spec.Side;
import perftest.transport.socket.SocketPaths;

/** A run against one server. */
class BatchRun extends PlanCommand {
    BatchRun(RunRequest request) {
        super(request);
    }

    /** @param ranks present if a job launcher has started the server */
    final ExitCode run(Optional<String> host, Optional<LauncherRank> ranks) {
        EndpointConfig endpoints = request.createEndpointConfig();
        try (ServerLauncher servers = createLauncher(endpoints, host, ranks.filter(_ -> !options.dryRun))) {
            request.rejectServerOptions();
            if (host.isPresent() && ranks.isEmpty() && Double.isFinite(options.maxBitrate)) {
                throw new InputException("--max-bitrate is a server option; --bitrate paces a test");
            }

            RunPlan plan = request.loadPlan();
            plan.getRequestedCpus().validateLocalCpus(Side.CLIENT);
            if (options.loopback) {
                plan.getRequestedCpus().validateLocalCpus(Side.SERVER);
            }
            if (options.dryRun) {
                return DryRun.printTests(plan, terminal.getStandardOutput());
            } else if (!request.hasServer(host) && plan.needsServer()) {
                throw new InputException("some of these tests need a server: give HOST, -l or --ssh");
            }
            signals.setStopActions(() -> {}, servers::abort);
            return runPlan(plan, reports -> {
                ProgressLog.StandardOutputContent shown = addTable(plan, reports, !options.files.usesStandardOutput());
                ProgressLog log = new ProgressLog(terminal, shown, options.table.extra, options.table.unit);
                reports.add(log);
                DaemonThreads.start("perftest-preload", () -> preloadNativeCalls(plan));
                return new ServerTarget(
                        plan, servers, RunContext.of(signals).withListener(log).withIntervalNs(options.intervalNs));
            });
        }
    }

    private ServerLauncher createLauncher(
            EndpointConfig endpoints, Optional<String> host, Optional<LauncherRank> ranks) {
        ClientOptions client = endpoints.createClientOptions();
        ServerOptions server = endpoints.createServerOptions();
        server.port = Objects.requireNonNullElse(options.port, 0);
        host.ifPresent(name -> client.host = name);
        if (ranks.isPresent()) {
            client.bind = "";
            client.token = ranks.get().selectToken(client.token, options.tokenFile != null);
            ranks.get().getTokenWarning(client.token).ifPresent(terminal::logMessage);
        }
        return new ServerLauncher(
                new ServerLauncher.Placement(options.loopback, options.ssh, ranks.isPresent()),
                client,
                server,
                terminal,
                signals);
    }

    /** Adds the report for standard output, and returns what it shows. */
    ProgressLog.StandardOutputContent addTable(RunPlan plan, CompositeReport reports, boolean mayPrint) {
        if (mayPrint) {
            reports.add(options.table.createTable(
                    terminal, options.table.finalOnly, plan.isLatencyOnly(), plan.getMaxNameWidth()));
        }
        return mayPrint && !options.table.csvTable
                ? ProgressLog.StandardOutputContent.ROWS
                : ProgressLog.StandardOutputContent.NOTHING;
    }

    /** Overlaps the linking of native calls with the server's start-up. */
    private void preloadNativeCalls(RunPlan plan) {
        if (plan.usesSockets()) {
            SocketPaths.hasNativeLibrary();
        }
        if (plan.needsServer() && options.loopback && !options.unpinned) {
            CpuList.canPin();
        }
    }
}
