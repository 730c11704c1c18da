package perftest.session;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import perftest.control.Channel;
import perftest.control.Handshake;
import perftest.control.PeerLostException;
import perftest.control.SessionId;
import perftest.control.Timeouts;
import perftest.measure.Deadline;
import perftest.platform.MachineInfo;
import perftest.platform.ProcessLimits;
import perftest.platform.jvm.DaemonThreads;
import perftest.platform.jvm.WarmedLoaders;
import perftest.session.SessionMessage.Hello;
import perftest.session.SessionMessage.Queued;
import perftest.session.SessionMessage.Refused;
import perftest.session.listen.Listener;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.spec.JvmOptions;
import perftest.spec.Side;
import perftest.text.Units;

/** Listens on one port, authenticates each client, and serves up to {@link ServerOptions#maxClients} concurrently. */
public final class Server implements AutoCloseable {

    private static final int MAX_QUEUED_CLIENTS = 127;
    private static final long REFUSAL_LOG_INTERVAL_NS = 10 * Units.SECOND_NS;

    private final ServerOptions options;
    private final ServerLog log;

    /**
     * Includes queued clients. Each uses a descriptor and four threads, and enough must remain for the running test.
     */
    private final long maxClients;

    private final Listener listener;
    private final RunningTests running;
    private final Semaphore sessionPermits;
    private final Set<SocketChannel> clients = ConcurrentHashMap.newKeySet();
    /** The channels of the clients that have completed the handshake. */
    private final Set<Channel<SessionMessage>> channels = ConcurrentHashMap.newKeySet();

    private final CompletableFuture<Boolean> clientAdmitted = new CompletableFuture<>();
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private final AtomicLong nextRefusalLogNs = new AtomicLong(System.nanoTime());
    private volatile boolean stopping;

    private Server(ServerOptions options, ServerLog log, InetSocketAddress address) throws IOException {

        this.options = options;
        this.log = log;
        running = new RunningTests(options);
        sessionPermits = new Semaphore(options.maxClients, true);
        maxClients = options.maxClients
                + Math.max(
                        1,
                        Math.min(
                                MAX_QUEUED_CLIENTS,
                                Math.min(ProcessLimits.getMaxDescriptors() / 8, ProcessLimits.getMaxThreads() / 16)
                                        - 1));
        listener = options.listen(address, this::startConnection);
    }

    /** Binds the port before it returns, and serves on its own threads. Port 0 selects a free port. */
    public static Server start(ServerOptions options, ServerLog log) {
        JvmOptions.requireOpenPackages(Server.class.getModule());
        InetSocketAddress address = options.getListenAddress(options.port);
        if (address.getAddress().isMulticastAddress()) {
            throw new InputException("--bind " + options.bind + " is a multicast group; give an address of this host");
        } else if (options.keep
                && options.token.isEmpty()
                && !options.open
                && !address.getAddress().isLoopbackAddress()) {
            throw new InputException(
                    "--keep needs a token (--token-file or PERFTEST_TOKEN), a loopback --bind, or --open");
        }
        ProcessLimits.requireDescriptors(0);
        try {
            return new Server(options, log, address).startAccepting();
        } catch (IOException | UnsupportedAddressTypeException e) {
            throw new Failure(
                    "cannot listen on " + (options.bind.isEmpty() ? "" : options.bind + " ") + "port " + options.port,
                    e);
        }
    }

    private Server startAccepting() {
        try {
            DaemonThreads.start("perftest-acceptor", this::runAcceptor);
            return this;
        } catch (Failure e) {
            close();
            throw e;
        }
    }

    /** Closes the server if the acceptor fails, so that a supervisor can restart it. */
    private void runAcceptor() {
        try {
            listener.getAcceptor().run();
        } catch (RuntimeException | Error e) {
            try {
                log.note("cannot accept connections any more: " + Failure.describe(e));
            } finally {
                close();
            }
        }
    }

    public InetSocketAddress address() {
        return listener.getAddress();
    }

    /** Returns whether a client is admitted within {@code timeoutNs} on the timeout clock. */
    public boolean awaitClient(long timeoutNs) {
        Boolean isAdmitted = Deadline.after(options.timeoutClock, timeoutNs)
                .await(blockingNs -> clientAdmitted
                        .copy()
                        .completeOnTimeout(null, blockingNs, TimeUnit.NANOSECONDS)
                        .join());
        return Objects.requireNonNullElse(isAdmitted, false);
    }

    /** Waits until the only client has left or the server is closed. Returns true if it sent BYE and no test failed. */
    public boolean awaitEnd() {
        return finished.join();
    }

    private void startConnection(SocketChannel socket) {
        String address = socket.socket().getInetAddress().getHostAddress();
        if (stopping || clients.size() >= maxClients) {
            String reason = stopping
                    ? "it is stopping"
                    : "its queue is full, with " + (maxClients - options.maxClients) + " waiting";
            Handshake.refuse(socket, logRefusal(address, reason));
            return;
        }
        clients.add(socket);
        try {
            DaemonThreads.start("perftest-session", () -> handleConnection(socket, address));
        } catch (Failure e) {
            Handshake.refuse(socket, logRefusal(address, Failure.describe(e)));
            removeClient(socket);
        }
    }

    private void handleConnection(SocketChannel socket, String address) {
        try {
            Optional<Timeouts> timeouts = options.createHandshake("the client").accept(socket);
            if (timeouts.isPresent()) {
                openSession(socket, timeouts.get(), address);
            } else {
                Handshake.refuse(
                        socket,
                        logRefusal(
                                address, "the token is wrong or missing; give it with --token-file or PERFTEST_TOKEN"));
            }
        } catch (PeerLostException | InterruptedException lostBeforeAdmission) {
            return;
        } catch (RuntimeException | Error e) {
            Handshake.refuse(socket, logRefusal(address, Failure.describe(e)));
        } finally {
            removeClient(socket);
        }
    }

    private void removeClient(SocketChannel socket) {
        CloseHelper.quietClose(socket);
        clients.remove(socket);
        if (stopping && clients.isEmpty()) {
            close();
        }
    }

    private void openSession(SocketChannel socket, Timeouts timeouts, String address) throws InterruptedException {
        InetSocketAddress local = (InetSocketAddress) socket.socket().getLocalSocketAddress();
        InetSocketAddress remote = (InetSocketAddress) socket.socket().getRemoteSocketAddress();
        Channel<SessionMessage> control =
                new Channel<>(SessionMessage.PROTOCOL, Channel.Streams.of(socket), "the client", timeouts);
        channels.add(control);
        try (control) {
            control.enterPhase("hello");
            Hello hello = control.expect(control.start().receiveWithTimeout(), Hello.class);
            if (stopping) {
                control.send(new Refused(logRefusal(address, "it is stopping")));
            } else if (acquirePermit(control, address)) {
                boolean sameMachine =
                        !hello.bootId().isEmpty() && hello.bootId().equals(MachineInfo.getBootId());
                serve(
                        new Session(
                                Side.SERVER,
                                options,
                                control,
                                SessionId.generate(),
                                local,
                                remote,
                                timeouts.getHeartbeatIntervalNs(),
                                sameMachine,
                                options.getMaxTestNs(),
                                new WarmedLoaders(hello.codeIsWarm())),
                        address);
            }
        } finally {
            channels.remove(control);
        }
    }

    /** Queues the client if the server is busy. Returns false if the client was refused instead. */
    private boolean acquirePermit(Channel<SessionMessage> control, String address) throws InterruptedException {
        if (sessionPermits.tryAcquire(0, TimeUnit.SECONDS)) {
            return true;
        } else if (!options.keep) {
            control.send(new Refused(logRefusal(
                    address, "it is busy with its one client; a server started with --keep queues clients")));
            return false;
        }
        Thread queuedThread = Thread.currentThread();
        control.send(new Queued());
        control.setMonitors(List.of(new Channel.Monitor<SessionMessage>() {
            @Override
            public void onLoss(PeerLostException cause) {
                queuedThread.interrupt();
            }
        }));
        try {
            sessionPermits.acquire();
            return true;
        } finally {
            control.clearMonitors();
        }
    }

    private void serve(Session session, String address) {
        boolean succeeded = false;
        try {
            clientAdmitted.complete(true);
            log.note("serving " + address);
            succeeded = new ServerSession(session, options, listener, running, log).serve();
        } catch (RuntimeException | Error e) {
            log.note(Failure.describe(e));
        } finally {
            if (options.keep) {
                if (sessionPermits.availablePermits() == options.maxClients - 1) {
                    log.sessionEnded();
                }
                sessionPermits.release();
            } else {
                finished.complete(succeeded);
            }
        }
    }

    /** Returns {@code reason}. */
    private String logRefusal(String address, String reason) {
        long nowNs = System.nanoTime();
        if (nextRefusalLogNs.getAndUpdate(next -> nowNs - next >= 0 ? nowNs + REFUSAL_LOG_INTERVAL_NS : next) - nowNs
                <= 0) {
            log.note("refused " + address + ": " + reason);
        }
        return reason;
    }

    /** Asks the clients to end their running tests with partial results, and closes once they have disconnected. */
    public void stop() {
        stopping = true;
        channels.forEach(Channel::announceStop);
        if (clients.isEmpty()) {
            close();
        }
    }

    public boolean isStopping() {
        return stopping;
    }

    public boolean isClosed() {
        return finished.isDone();
    }

    /** Ends any running test, which then cleans up on its own thread. */
    @Override
    public void close() {
        listener.close();
        channels.forEach(Channel::abort);
        clients.forEach(CloseHelper::quietClose);
        // Waits up to a second, so that a test in set-up can unlink its file before the process exits.
        for (int i = 0; i < 200 && !clients.isEmpty(); i++) {
            LockSupport.parkNanos(5 * Units.MILLISECOND_NS);
        }
        clientAdmitted.complete(false);
        finished.complete(false);
    }
}
