package perftest.cli.command;

import java.net.InetSocketAddress;
import perftest.cli.console.ExitCode;
import perftest.cli.console.Terminal;
import perftest.cli.launch.LauncherRank;
import perftest.cli.launch.ServerLauncher;
import perftest.option.Option;
import perftest.option.Settings;
import perftest.plan.FlowPlan;
import perftest.platform.MachineInfo;
import perftest.platform.cpu.CpuList;
import perftest.platform.jvm.HeapCollector;
import perftest.report.table.ServerBanner;
import perftest.session.EndOptions;
import perftest.session.Server;
import perftest.session.ServerLog;
import perftest.session.ServerOptions;
import perftest.spec.CpuOptions;
import perftest.text.Units;
import perftest.transport.Route;

/** The server that a user starts, or that a job starts as rank 0. */
final class ServerCommand {
    private ServerCommand() {}

    static ExitCode serve(RunRequest request) {

        Terminal terminal = request.terminal();
        ServerOptions options = request.createEndpointConfig().createServerOptions();
        options.cpus = parseCpus(request.parsed().settings());
        ServerLog log = new ServerLog() {
            @Override
            public void note(String line) {
                terminal.logMessage(line);
            }

            @Override
            public void sessionEnded() {
                // A collection between sessions disturbs no measurement, and bounds the heap of a --keep server.
                HeapCollector.collect();
            }

            @Override
            public void flowStarted(FlowPlan flow, Route route) {
                terminal.logRaw(ServerBanner.format(flow, route));
            }
        };
        try (Server server = Server.start(options, log)) {
            request.signals().setStopActions(server::stop, server::close);
            InetSocketAddress address = server.address();
            boolean isWildcard = address.getAddress().isAnyLocalAddress();
            int port = address.getPort();
            terminal.logMessage("listening on " + (isWildcard ? "all addresses" : options.bind) + ", port " + port
                    + (options.token.isEmpty() ? "" : ", with a token"));
            if (options.admitsAnyone()) {
                terminal.logMessage("open to anyone who can reach this port, for tests of up to "
                        + Units.formatDuration(options.getMaxTestNs()) + "; --token-file restricts it");
            }
            terminal.logMessage(
                    "on the client, try: perftest " + (isWildcard ? MachineInfo.getHostName() : options.bind)
                            + (port == EndOptions.DEFAULT_PORT ? "" : " -p " + port));
            return server.awaitEnd() ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    private static CpuList parseCpus(Settings settings) {
        Option<String> option = settings.has(CpuOptions.SERVER) ? CpuOptions.SERVER : CpuOptions.CLIENT;
        return settings.has(option)
                ? Arguments.parseValue(
                        option.shortestSpelling(),
                        settings.text(option),
                        text -> CpuList.parse(text).requireWithin(CpuList.readPermitted()))
                : CpuList.ANY;
    }

    /** The job's exit code is the client's, so this fails only if it cannot serve at all. */
    static ExitCode serveAsRank(RunRequest request, LauncherRank ranks) {
        ServerOptions options = request.createEndpointConfig().createServerOptions();
        options.token = ranks.selectToken(options.token, request.options().tokenFile != null);
        try (Server server = Server.start(options, ServerLog.NONE)) {
            request.signals().setStopActions(server::stop, server::close);
            if (!server.awaitClient(options.timeoutNs + ServerLauncher.CONNECT_TIMEOUT_NS)
                    && !request.signals().getAsBoolean()) {
                request.terminal()
                        .logMessage("rank 0: no client connected within "
                                + Units.formatDuration(options.timeoutNs + ServerLauncher.CONNECT_TIMEOUT_NS));
                return ExitCode.FAILED;
            }
            server.awaitEnd();
            return ExitCode.OK;
        }
    }
}
