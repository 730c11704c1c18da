package perftest.run;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.analysis.TrialSource;
import perftest.control.AuthToken;
import perftest.plan.TestPlan;
import perftest.platform.cpu.CpuList;
import perftest.result.Observer;
import perftest.result.RunContext;
import perftest.session.Client;
import perftest.session.ClientOptions;
import perftest.session.Server;
import perftest.session.ServerLog;
import perftest.session.ServerOptions;
import perftest.spec.SkipException;

/** A library run's connection: to a running server, or to one that it starts in this process. */
final class ClientConnection implements ServerConnection {
    private final ClientOptions options;
    private final boolean startsServer;
    private final RunContext context;
    private @Nullable Server server;
    private volatile @Nullable Client client;

    /** @param startsServer if true, {@link #connect} sets the port and token of {@code options} */
    ClientConnection(ClientOptions options, boolean startsServer, RunContext context) {
        this.options = options;
        this.startsServer = startsServer;
        this.context = context;
    }

    @Override
    public Map<String, String> connect() {
        if (startsServer) {
            ServerOptions serverOptions = new ServerOptions();
            serverOptions.bind = options.host;
            serverOptions.port = 0;
            serverOptions.token = AuthToken.generateRandomHex(32);
            server = Server.start(serverOptions, ServerLog.NONE);
            options.port = server.address().getPort();
            options.token = serverOptions.token;
        }
        client = Client.connect(options, context, _ -> {});
        return client.getServerMachine();
    }

    @Override
    public TrialSource open(TestPlan plan, Observer listener) {
        if (plan.jvmOptions() != null) {
            throw new SkipException("--jvm needs the perftest command: the library starts no JVM");
        }
        return requireNonNull(client).open(plan, listener);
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

    @Override
    public void abort() {
        Optional.ofNullable(client).ifPresent(Client::abort);
    }

    @Override
    public void disconnect() {
        CloseHelper.closeAll(client, server);
        client = null;
        server = null;
    }
}
