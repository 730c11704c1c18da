package perftest.session;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.control.AuthToken;
import perftest.control.Preamble;
import perftest.measure.Deadline;
import perftest.measure.Fact;
import perftest.measure.Metrics;
import perftest.plan.FlowPlan;
import perftest.platform.InterfaceFacts;
import perftest.platform.cpu.CpuList;
import perftest.session.SessionMessage.Step;
import perftest.session.listen.Listener;
import perftest.session.listen.ListenerLease;
import perftest.spec.Failure;
import perftest.spec.Side;
import perftest.text.Units;
import perftest.transport.ConnectionContext;
import perftest.transport.DataPath;
import perftest.transport.Endpoint;
import perftest.transport.LinkRequest;
import perftest.transport.Route;
import perftest.workload.FlowRoutes;

/** Connects and owns one end's links for one flow. */
final class FlowSetup implements ConnectionContext, AutoCloseable {
    private static final long ACCEPT_POLL_NS = Units.MILLISECOND_NS / 4;
    private static final long MIN_REPLY_TIMEOUT_NS = 1500 * Units.MILLISECOND_NS;

    private final Session session;
    private final FlowPlan flow;
    private final Indexes indexes;
    private final List<DataPath> paths;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final @Nullable Listener listener;
    private final List<Endpoint> endpoints = new ArrayList<>();
    private final Map<Integer, CompletableFuture<SocketChannel>> acceptedSockets = new HashMap<>();
    private long lastStepNs;

    /**
     * The indexes that identify a flow in its session.
     *
     * @param firstLink the number of its first connection; a test numbers them consecutively across its flows
     */
    record Indexes(int test, int flow, int firstThread, int firstLink) {}

    /** @param listener null on the client */
    FlowSetup(Session session, FlowPlan flow, Indexes indexes, List<DataPath> paths, @Nullable Listener listener) {
        this.session = session;
        this.flow = flow;
        this.indexes = indexes;
        this.paths = paths;
        this.listener = listener;
    }

    void connect() {
        LinkRequest request = FlowRoutes.createLinkRequest(flow);
        if (listener == null) {
            session.getTransport(flow).connect(request, this, endpoints);
            return;
        }
        Lock lock = listener.getSetUpLock(flow.isLossy()
                || request.socket().affectsHandshake()
                || paths.stream().anyMatch(path -> !path.device().isEmpty()));
        Runnable endAdmission = admitLinks(listener);
        lock.lock();
        try {
            session.getTransport(flow).connect(request, this, endpoints);
        } finally {
            lock.unlock();
            endAdmission.run();
        }
    }

    private Runnable admitLinks(Listener port) {
        for (int index = 0; index < flow.getSocketCount(); index++) {
            acceptedSockets.put(getLinkNumber(index), new CompletableFuture<>());
        }
        return port.getAcceptor().addDataHandler((preamble, socket) -> {
            CompletableFuture<SocketChannel> acceptedSocket =
                    acceptedSockets.get(Preamble.parseLinkIndex(preamble, session.id(), indexes.test));
            return acceptedSocket != null && acceptedSocket.complete(socket);
        });
    }

    FlowPlan getFlow() {
        return flow;
    }

    List<Endpoint> getEndpoints() {
        return endpoints;
    }

    Route getRoute() {
        return endpoints.get(0).getRoute();
    }

    /** Returns the subset of {@code testCpus} for this flow's workers. */
    CpuList getFlowCpus(CpuList testCpus) {
        return testCpus.assignRoundRobin(indexes.firstThread, flow.threads());
    }

    /** Returns the last error that a datagram socket ignored. Thread-safe. */
    Optional<String> getSocketError() {
        return endpoints.stream()
                .flatMap(endpoint -> endpoint.getLastIgnoredError().stream())
                .findFirst();
    }

    /** @param cpusAreChosen whether perftest, not the user, chose the CPUs */
    PeerReport.Flow createReport(CpuList testCpus, boolean cpusAreChosen) {
        Map<String, String> facts = new TreeMap<>(endpoints.get(0).readSettings());
        getSocketError().ifPresent(error -> facts.put(Fact.SOCKET_ERROR.getKey(), error));
        facts.put("pinned", testCpus.isAny() ? "no" : getFlowCpus(testCpus).toString());
        if (cpusAreChosen && !testCpus.isAny()) {
            facts.put("pinned_by", "perftest");
        }
        Optional<String> interfaces = flow.transport().isNetwork()
                        && flow.transport().isSocket()
                ? DataInterfaces.getNames(paths, side(), session.remote().getAddress())
                : Optional.empty();
        interfaces.map(InterfaceFacts::describe).ifPresent(facts::putAll);
        return new PeerReport.Flow(
                getRoute(),
                interfaces,
                facts,
                List.copyOf(warnings),
                endpoints.stream()
                        .map(endpoint -> Metrics.readFrom(endpoint.createSettingsProbe()))
                        .reduce(Metrics.NONE, Metrics::plus));
    }

    /**
     * Deletes the shared file of a lost server. A symbolic link or a non-empty file is not the server's, and is kept.
     */
    void deleteServerFile() {
        try {
            BasicFileAttributes file =
                    Files.readAttributes(getSharedFile(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (file.isOther() || (file.isRegularFile() && file.size() == 0)) {
                Files.delete(getSharedFile());
            }
        } catch (IOException notCreated) {
            return;
        }
    }

    @Override
    public Side side() {
        return session.side();
    }

    @Override
    public Path getSharedFile() {
        return Path.of(session.options().shmDir, session.id().getFileName(indexes.test, indexes.flow));
    }

    @Override
    public long getDatagramPrefix() {
        return session.id().getDatagramPrefix(indexes.test, indexes.flow);
    }

    @Override
    public long nextRandomLong() {
        return HexFormat.fromHexDigitsToLong(AuthToken.generateRandomHex(Long.BYTES));
    }

    @Override
    public List<DataPath> getPaths() {
        return paths;
    }

    @Override
    public void addWarning(String warning) {
        warnings.add(warning);
    }

    @Override
    public long timeoutNs() {
        return session.options().timeoutNs;
    }

    @Override
    public Deadline startDeadline(long durationNs) {
        return Deadline.after(session.options().timeoutClock, durationNs);
    }

    @Override
    public void send(long... numbers) {
        session.control().send(new Step(Arrays.stream(numbers).boxed().toList()));
    }

    @Override
    public long getReplyTimeoutNs() {
        return Math.min(timeoutNs(), MIN_REPLY_TIMEOUT_NS + 4 * lastStepNs);
    }

    @Override
    public int getLinkNumber(int index) {
        return indexes.firstLink + index;
    }

    @Override
    public long[] receive() {
        long startNs = System.nanoTime();
        SessionMessage step = session.control().receive();
        lastStepNs = System.nanoTime() - startNs;
        return getNumbers(step);
    }

    @Override
    public Optional<long[]> receive(long timeoutNs) {
        return Optional.ofNullable(session.control().poll(timeoutNs)).map(this::getNumbers);
    }

    private long[] getNumbers(SessionMessage message) {
        return session.expect(message, Step.class).numbers().stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    @Override
    public byte[] getTicket(int index) {
        return Preamble.encodeData(session.id(), indexes.test, getLinkNumber(index))
                .array();
    }

    @Override
    public void listen(ServerSocketChannel socket) {
        requireNonNull(listener).getAcceptor().listen(socket);
    }

    @Override
    public boolean tunePort(@Nullable Tuning tuning) throws IOException {
        return requireNonNull(listener).tune(tuning);
    }

    @Override
    public Port borrowListener(@Nullable ServerSocketChannel dedicatedListener, int index) {
        Listener port = requireNonNull(listener);
        return new ListenerLease(
                port.getAcceptor(), dedicatedListener == null ? port.getSocket() : dedicatedListener, getTicket(index));
    }

    @Override
    public SocketChannel accept(int index) {
        CompletableFuture<SocketChannel> acceptedSocket = requireNonNull(acceptedSockets.get(getLinkNumber(index)));
        // Polling the control connection detects a client that cancels or disconnects.
        Deadline deadline = startDeadline(timeoutNs());
        while (!acceptedSocket.isDone()
                && !deadline.hasExpired()
                && receive(ACCEPT_POLL_NS).isEmpty()) {}
        if (acceptedSocket.isDone()) {
            return acceptedSocket.join();
        }
        String hint = flow.transport().isNetwork() ? paths.getFirst().failureHint() : "";
        throw new Failure("no data connection arrived within " + Units.formatDuration(timeoutNs())
                + (hint.isEmpty() ? "" : "; " + hint));
    }

    @Override
    public void close() {
        endpoints.forEach(Endpoint::close);
        for (CompletableFuture<SocketChannel> acceptedSocket : acceptedSockets.values()) {
            // Cancelling the future rejects a connection that arrives later.
            if (!acceptedSocket.cancel(false)) {
                CloseHelper.quietClose(acceptedSocket.join());
            }
        }
    }
}
