package perftest.cluster;

import java.net.InetAddress;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.cluster.ClusterMessage.DuplicateRank;
import perftest.cluster.ClusterMessage.Join;
import perftest.cluster.ClusterMessage.Welcome;
import perftest.control.Channel;
import perftest.control.Handshake;
import perftest.control.PeerLostException;
import perftest.measure.Clock;
import perftest.measure.Deadline;
import perftest.session.ClientOptions;
import perftest.session.ControlPort;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * Connects the ranks of a job, given only rank 0's host. The coordinator registers its port with rank 0, the other
 * ranks query it there, and each connects to the coordinator. No rank accepts commands on a listening port.
 */
public final class RankDiscovery {
    /** How long a rank waits for ranks 0 and 1, in addition to {@code --timeout}. */
    private static final long STARTUP_TIMEOUT_NS = 60 * Units.SECOND_NS;

    /** The coordinator stops waiting after this multiple of {@code --timeout} without a new rank. */
    private static final int JOIN_TIMEOUT_FACTOR = 3;

    private static final long RETRY_INTERVAL_NS = 200 * Units.MILLISECOND_NS;

    private final JobRank job;
    private final ClientOptions rankZero;
    private final BooleanSupplier stopRequested;

    private record Arrival(InetAddress remote, InetAddress local) {}

    private record Joined(Channel<ClusterMessage> channel, Welcome welcome) {}

    /** @param rankZero the options for connecting to rank 0 */
    public RankDiscovery(JobRank job, ClientOptions rankZero, BooleanSupplier stopRequested) {
        this.job = job;
        this.rankZero = rankZero;
        this.stopRequested = stopRequested;
    }

    /** Starts the discovery service on rank 0. Close it when the run ends. */
    public AutoCloseable startService() {
        CompletableFuture<Welcome> welcome = new CompletableFuture<>();
        return new RankAcceptor(job, rankZero, rankZero.port, (join, socket, channel) -> {
            try (channel) {
                if (join.rank() == JobRank.COORDINATOR) {
                    InetAddress address = socket.getInetAddress();
                    welcome.complete(
                            new Welcome(address.isLoopbackAddress() ? "" : address.getHostAddress(), join.port()));
                }
                channel.send(welcome.join());
            }
        });
    }

    /** Returns the channel to the coordinator. */
    public Channel<ClusterMessage> join() {
        return joinCoordinator(queryRankZero(0));
    }

    private Channel<ClusterMessage> joinCoordinator(Welcome coordinator) {
        ClientOptions options = new ClientOptions();
        options.bind = rankZero.bind;
        options.timeoutNs = rankZero.timeoutNs;
        options.timeoutClock = rankZero.timeoutClock;
        options.ipv6 = rankZero.ipv6;
        options.host = coordinator.host().isEmpty() ? rankZero.host : coordinator.host();
        options.port = coordinator.port();
        return joinWithRetries(options, 0, options.timeoutNs).channel;
    }

    private Welcome queryRankZero(int localPort) {
        Joined joined = joinWithRetries(rankZero, localPort, rankZero.timeoutNs + STARTUP_TIMEOUT_NS);
        joined.channel.abort();
        return joined.welcome;
    }

    /** Retries because, during job start-up, a name may not resolve yet and a host may be down. */
    private Joined joinWithRetries(ClientOptions options, int localPort, long timeoutNs) {
        for (Deadline deadline = Deadline.after(options.timeoutClock, timeoutNs);
                ;
                LockSupport.parkNanos(RETRY_INTERVAL_NS)) {
            try {
                return joinOnce(options, localPort, timeoutNs);
            } catch (PeerLostException e) {
                if (deadline.hasExpired() || stopRequested.getAsBoolean()) {
                    throw e;
                }
            }
        }
    }

    private Joined joinOnce(ClientOptions options, int localPort, long timeoutNs) {
        String address = options.host + " port " + options.port;
        SocketChannel socket = ControlPort.connect(options, stopRequested);
        try {
            Channel<ClusterMessage> channel = RankAcceptor.openChannel(
                    socket, job.createHandshake(address, options).connect(socket, true));
            channel.send(new Join(job.rank(), localPort));
            return switch (awaitReply(channel, address, Deadline.after(options.timeoutClock, timeoutNs))) {
                case Welcome welcome -> new Joined(channel, welcome);
                case DuplicateRank _ ->
                    throw new Handshake.RefusedException(
                            address, "another process has already joined as rank " + job.rank());
                case null -> throw new PeerLostException("rank 1 did not connect to " + address);
                default -> throw new Failure(address + " violated the protocol (expected Welcome)");
            };
        } catch (Failure e) {
            CloseHelper.quietClose(socket);
            throw e;
        }
    }

    private static @Nullable ClusterMessage awaitReply(
            Channel<ClusterMessage> channel, String address, Deadline deadline) {
        try {
            return deadline.await(channel::poll);
        } catch (PeerLostException e) {
            throw new PeerLostException(address + " was lost: " + Failure.describe(e));
        }
    }

    /**
     * Runs on the coordinator: attaches each rank that joins, and marks the others as lost.
     *
     * @param localAgentStarter starts this rank's agent, given the function that opens its channel
     */
    public void acceptRanks(HostRegistry hosts, Consumer<Supplier<Channel<ClusterMessage>>> localAgentStarter) {
        Map<Integer, Arrival> arrivals = new ConcurrentHashMap<>();
        long arrivalTimeoutNs =
                Math.min(Units.UNLIMITED / JOIN_TIMEOUT_FACTOR, rankZero.timeoutNs) * JOIN_TIMEOUT_FACTOR;
        Clock clock = rankZero.timeoutClock;
        AtomicLong lastArrivalNs = new AtomicLong();
        try (RankAcceptor acceptor = new RankAcceptor(job, rankZero, 0, (join, socket, channel) -> {
            channel.send(new Welcome("", socket.getLocalPort()));
            hosts.attach(join.rank(), socket.getInetAddress().getHostAddress(), channel);
            lastArrivalNs.set(clock.nanoTime());
            arrivals.put(join.rank(), new Arrival(socket.getInetAddress(), socket.getLocalAddress()));
        })) {
            Welcome welcome = queryRankZero(acceptor.getPort());
            lastArrivalNs.set(clock.nanoTime());
            localAgentStarter.accept(() -> joinCoordinator(welcome));
            while (arrivals.size() < job.size()
                    && !new Deadline(clock, lastArrivalNs.get(), arrivalTimeoutNs).hasExpired()
                    && !stopRequested.getAsBoolean()) {
                LockSupport.parkNanos(RETRY_INTERVAL_NS / 10);
            }
        }
        // Ranks on this host may have connected over loopback, which the other hosts cannot reach.
        Optional<InetAddress> externalAddress = arrivals.values().stream()
                .filter(joined -> !joined.remote.isLoopbackAddress())
                .map(Arrival::local)
                .findFirst();
        for (int rank = 0; rank < job.size(); rank++) {
            Arrival arrival = arrivals.get(rank);
            if (arrival == null) {
                hosts.fail(
                        rank,
                        "it did not join within " + Units.formatDuration(arrivalTimeoutNs) + " of the previous rank");
            } else if (arrival.remote.isLoopbackAddress() && externalAddress.isPresent()) {
                hosts.get(rank).address = externalAddress.get().getHostAddress();
            }
        }
    }
}
