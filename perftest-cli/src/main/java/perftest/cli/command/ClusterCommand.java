package perftest.cli.command;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.agrona.CloseHelper;
import perftest.cli.console.ExitCode;
import perftest.cli.console.SignalHandler;
import perftest.cli.console.Terminal;
import perftest.cli.launch.HostList;
import perftest.cli.launch.LauncherRank;
import perftest.cli.launch.SshAgents;
import perftest.cluster.Agent;
import perftest.cluster.HostRegistry;
import perftest.cluster.JobRank;
import perftest.cluster.RankDiscovery;
import perftest.platform.jvm.DaemonThreads;
import perftest.session.ClientOptions;
import perftest.session.ServerOptions;
import perftest.spec.Failure;
import perftest.spec.InputException;

/** Starts the hosts of a cluster run over ssh, or finds them among the ranks of a job. */
record ClusterCommand(RunRequest request, RunOptions options, Terminal terminal, SignalHandler signals) {
    static ExitCode run(RunRequest request, Optional<String> rankZeroHost, Optional<LauncherRank> ranks) {
        request.rejectServerOptions();
        ClusterCommand command = new ClusterCommand(request, request.options(), request.terminal(), request.signals());
        return ranks.isPresent() ? command.runAsRank(rankZeroHost, ranks.get()) : command.runOverSsh();
    }

    private ExitCode runOverSsh() {
        List<String> destinations = options.hosts != null
                ? Arguments.parseValue("--hosts", options.hosts, HostList::parse)
                : Arguments.parseValue("--hostfile", requireNonNull(options.hostfile), HostList::read);
        if (!options.bind.isEmpty()) {
            throw new InputException(
                    "--bind takes one address, but there are several hosts; use -d to select their interface");
        }
        SshAgents agents = new SshAgents(
                destinations, () -> createAgentOptions(options.port == null ? 0 : options.port), terminal, signals);
        try (HostRegistry hosts =
                createRegistry(destinations.stream().map(HostList::getHostName).toList())) {
            return new ClusterRun(request, hosts).run(() -> agents.start(hosts));
        }
    }

    private ExitCode runAsRank(Optional<String> host, LauncherRank ranks) {
        HostList.requireCount(ranks.size(), "ranks");
        ClientOptions rankZero = request.createEndpointConfig().createClientOptions();
        String localAddress =
                options.bind.isEmpty() ? InetAddress.getLoopbackAddress().getHostAddress() : options.bind;
        rankZero.host = ranks.resolveServerHost(
                ranks.rank() == 0 ? host.or(() -> Optional.of(localAddress)) : host, options.dryRun);
        JobRank job =
                new JobRank(ranks.rank(), ranks.size(), ranks.selectToken(rankZero.token, options.tokenFile != null));
        RankDiscovery discovery = new RankDiscovery(job, rankZero, signals);
        if (!ranks.isClient()) {
            return options.dryRun ? ExitCode.OK : runAsAgent(job, discovery);
        }
        try (HostRegistry hosts = createRegistry(Collections.nCopies(job.size(), ""))) {
            // Gather the ranks even if the plan is invalid, so that they exit: srun does not terminate them.
            if (!options.dryRun) {
                ranks.getTokenWarning(job.token()).ifPresent(terminal::logMessage);
                terminal.setStatusLine("waiting for " + job.size() + " ranks");
                discovery.acceptRanks(
                        hosts,
                        opener -> DaemonThreads.start("perftest-agent", () -> {
                            try {
                                Agent.serve(createAgentOptions(0), opener, signals);
                            } catch (Failure e) {
                                hosts.fail(JobRank.COORDINATOR, Failure.describe(e));
                            }
                        }));
            }
            return new ClusterRun(request, hosts).run(() -> {});
        }
    }

    /** The job's exit code is the coordinator's, so an agent fails only if the coordinator never connects or is lost. */
    private ExitCode runAsAgent(JobRank job, RankDiscovery discovery) {
        AutoCloseable port = job.rank() == 0 ? discovery.startService() : null;
        try {
            signals.setStopActions(() -> {}, () -> {});
            Optional<String> loss = Agent.serve(createAgentOptions(0), discovery::join, signals);
            if (loss.isPresent() && !signals.getAsBoolean()) {
                throw new Failure("rank 1 was lost: " + loss.get());
            }
            return ExitCode.OK;
        } catch (Failure e) {
            throw new Failure("rank " + job.rank() + ": " + Failure.describe(e));
        } finally {
            CloseHelper.close(port);
        }
    }

    private HostRegistry createRegistry(List<String> names) {
        HostRegistry hosts = new HostRegistry(names, terminal::logMessage, signals);
        signals.setStopActions(() -> {}, hosts::abort);
        return hosts;
    }

    private ServerOptions createAgentOptions(int port) {
        ServerOptions server = request.createEndpointConfig().createServerOptions();
        server.port = port;
        return server;
    }
}
