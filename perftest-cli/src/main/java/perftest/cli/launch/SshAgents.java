package perftest.cli.launch;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import perftest.cli.console.Terminal;
import perftest.cluster.HostRegistry;
import perftest.platform.ProcessLimits;
import perftest.platform.jvm.DaemonThreads;
import perftest.session.ServerOptions;
import perftest.spec.Failure;

/** Starts an agent on each host over ssh, with at most {@code MAX_CONCURRENT_LOGINS} concurrent logins. */
public final class SshAgents {
    /** An sshd with the default {@code MaxStartups}, such as a jump host's, drops logins beyond ten concurrent ones. */
    private static final int MAX_CONCURRENT_LOGINS = 10;

    // The resources that each host's ssh uses in this process.
    private static final int DESCRIPTORS_PER_HOST = 3;
    private static final int THREADS_PER_HOST = 4;

    private final List<String> destinations;
    private final Supplier<ServerOptions> options;
    private final Terminal terminal;
    private final BooleanSupplier stopRequested;
    private final AtomicBoolean hasLoggedCopy = new AtomicBoolean();
    private final Map<String, AtomicInteger> agentCountsByAddress = new ConcurrentHashMap<>();

    /** @param options creates an agent's server options; a nonzero port is that of each host's first agent */
    public SshAgents(
            List<String> destinations,
            Supplier<ServerOptions> options,
            Terminal terminal,
            BooleanSupplier stopRequested) {
        this.destinations = destinations;
        this.options = options;
        this.terminal = terminal;
        this.stopRequested = stopRequested;
    }

    /** Starts the logins in the background. */
    public void start(HostRegistry hosts) {
        ProcessLimits.requireDescriptors(DESCRIPTORS_PER_HOST * (hosts.size() + MAX_CONCURRENT_LOGINS));
        ProcessLimits.requireThreads(THREADS_PER_HOST * hosts.size());
        AtomicInteger nextRank = new AtomicInteger();
        for (int i = 0; i < Math.min(MAX_CONCURRENT_LOGINS, hosts.size()); i++) {
            DaemonThreads.start("perftest-ssh", () -> {
                for (int rank = nextRank.getAndIncrement();
                        rank < hosts.size() && !stopRequested.getAsBoolean();
                        rank = nextRank.getAndIncrement()) {
                    try {
                        start(hosts, rank);
                    } catch (RuntimeException e) {
                        hosts.fail(rank, Failure.describe(e).replaceFirst("^ssh \\S+ exited prematurely: ", ""));
                    }
                }
            });
        }
    }

    private void start(HostRegistry hosts, int rank) {
        Ssh ssh = new Ssh(destinations.get(rank), true);
        String address = ssh.resolveHostName();
        ServerOptions server = options.get();
        server.port += server.port == 0
                ? 0
                : agentCountsByAddress
                        .computeIfAbsent(address, _ -> new AtomicInteger())
                        .getAndIncrement();
        ChildProcess child =
                ssh.start(ChildProcess.AGENT, List.of(), server.timeoutNs, this::logCopyOnce, stopRequested);
        hosts.attach(rank, address, child.startAgent(server));
    }

    private void logCopyOnce() {
        if (!hasLoggedCopy.getAndSet(true)) {
            terminal.logMessage("copying perftest to the hosts that do not have this build");
        }
    }
}
