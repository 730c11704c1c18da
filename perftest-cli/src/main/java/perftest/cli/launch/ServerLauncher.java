package perftest.cli.launch;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.analysis.TrialSource;
import perftest.cli.console.Terminal;
import perftest.control.AuthToken;
import perftest.plan.TestPlan;
import perftest.platform.cpu.CpuList;
import perftest.result.Observer;
import perftest.result.RunContext;
import perftest.run.ServerConnection;
import perftest.session.Client;
import perftest.session.ClientOptions;
import perftest.session.ServerOptions;
import perftest.spec.SkipException;
import perftest.text.Units;

/** Connects to or starts the servers of a run, and opens a {@link TrialSource} for each test. */
public final class ServerLauncher implements ServerConnection, AutoCloseable {

    /** How long a server that was started for one client waits for it to connect, in addition to {@code --timeout}. */
    public static final long CONNECT_TIMEOUT_NS = 60 * Units.SECOND_NS;

    private final Placement placement;
    private final ClientOptions clientOptions;
    private final ServerOptions serverOptions;
    private final int requestedPort;
    private final @Nullable Ssh ssh;
    private final Terminal terminal;
    private final BooleanSupplier stopRequested;
    private boolean isRankWaiting;
    private volatile @Nullable ChildProcess server;
    private volatile @Nullable Client client;

    /**
     * Where the server runs. If no component is set, the user has started it.
     *
     * @param isRank whether a job started the server, which then waits for a connection even if no test runs
     */
    public record Placement(boolean isLoopback, @Nullable String sshDestination, boolean isRank) {}

    /** @param serverOptions for the servers that this launcher starts; port 0 selects an ephemeral port */
    public ServerLauncher(
            Placement placement,
            ClientOptions clientOptions,
            ServerOptions serverOptions,
            Terminal terminal,
            BooleanSupplier stopRequested) {
        this.placement = placement;
        this.clientOptions = clientOptions;
        this.serverOptions = serverOptions;
        this.terminal = terminal;
        this.stopRequested = stopRequested;
        isRankWaiting = placement.isRank;
        requestedPort = serverOptions.port;
        ssh = placement.sshDestination == null ? null : new Ssh(placement.sshDestination, false);
        if (placement.isLoopback && serverOptions.bind.isEmpty()) {
            serverOptions.bind = serverOptions.ipv6 ? "::1" : "127.0.0.1";
        }
        if (startsServers()) {
            clientOptions.bind = "";
            clientOptions.host = serverOptions.bind;
        }
    }

    private boolean startsServers() {
        return placement.isLoopback || ssh != null;
    }

    /** Opens the session that most tests run in, and returns the server's description. */
    @Override
    public Map<String, String> connect() {
        isRankWaiting = false;
        if (startsServers()) {
            server = startServer(List.of());
        }
        client = Client.connect(clientOptions, RunContext.of(stopRequested), terminal::logMessage);
        return client.getServerMachine();
    }

    /** Starts a server with a one-time token, and sets its address and token in {@code clientOptions}. */
    ChildProcess startServer(List<String> jvmOptions) {
        if (ssh != null && clientOptions.host.isEmpty()) {
            clientOptions.host = ssh.resolveHostName();
        }
        ChildProcess child = ssh == null
                ? PrestartedServer.acquire(jvmOptions)
                : ssh.start(
                        ChildProcess.SERVER,
                        jvmOptions,
                        clientOptions.timeoutNs,
                        () -> terminal.logMessage("copying perftest to " + placement.sshDestination),
                        stopRequested);
        try {
            serverOptions.token = AuthToken.generateRandomHex(32);
            clientOptions.token = serverOptions.token;
            // The session's server holds the requested port while it runs.
            serverOptions.port = server == null ? requestedPort : 0;
            clientOptions.port = child.startServer(serverOptions, terminal, stopRequested);
            return child;
        } catch (RuntimeException e) {
            child.kill();
            throw e;
        }
    }

    public ClientOptions getClientOptions() {
        return clientOptions;
    }

    @Override
    public TrialSource open(TestPlan testPlan, Observer listener) {
        boolean onDevice = testPlan.runsOnDevice();
        if (testPlan.jvmOptions() != null) {
            if (!startsServers() && !onDevice) {
                throw new SkipException("--jvm needs -l or --ssh: JVM options cannot be applied to a running server");
            }
            return new FreshJvmTrials(testPlan, this, listener, terminal, stopRequested);
        }
        return requireNonNull(client).open(testPlan, listener);
    }

    @Override
    public CpuList getPermittedCpus() {
        return requireNonNull(client).getPermittedServerCpus();
    }

    @Override
    public boolean isServerStopping() {
        Client connected = client;
        return connected != null && connected.isServerStopping();
    }

    /** Closes the session and kills its server without waiting. Any thread may call this. */
    @Override
    public void abort() {
        Client connected = client;
        ChildProcess started = server;
        if (connected != null) {
            connected.abort();
        }
        if (started != null) {
            started.kill();
        }
    }

    @Override
    public void close() {
        if (isRankWaiting) {
            connect();
        }
        disconnect();
    }

    @Override
    public void disconnect() {
        try (ChildProcess started = server) {
            CloseHelper.close(client);
            if (client == null && started != null) {
                started.kill();
            }
        } finally {
            server = null;
            client = null;
        }
    }
}
