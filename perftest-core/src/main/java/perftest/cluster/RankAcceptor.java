package perftest.cluster;

import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.agrona.CloseHelper;
import perftest.cluster.ClusterMessage.Join;
import perftest.control.Channel;
import perftest.control.Handshake;
import perftest.control.Timeouts;
import perftest.platform.jvm.DaemonThreads;
import perftest.session.ControlPort;
import perftest.session.EndOptions;
import perftest.spec.Failure;

/** Accepts each rank of one job once, and no other peer. */
final class RankAcceptor implements AutoCloseable {
    /** In addition to one connection for each rank. */
    private static final int MAX_UNAUTHENTICATED_CONNECTIONS = 64;

    private final JobRank job;
    private final Handshake handshake;
    private final RankHandler handler;
    private final Semaphore connectionPermits;
    private final Set<Integer> joinedRanks = ConcurrentHashMap.newKeySet();
    private final ControlPort port;

    /** Runs on the connection's own thread. It must send a {@code Welcome}, and it owns {@code channel}. */
    interface RankHandler {
        void onJoin(Join join, Socket socket, Channel<ClusterMessage> channel);
    }

    RankAcceptor(JobRank job, EndOptions options, int portNumber, RankHandler handler) {
        this.job = job;
        this.handler = handler;
        handshake = job.createHandshake("it", options);
        connectionPermits = new Semaphore(job.size() + MAX_UNAUTHENTICATED_CONNECTIONS);
        port = new ControlPort(options, portNumber, socket -> {
            if (connectionPermits.tryAcquire()) {
                DaemonThreads.start("perftest-rank", () -> handleConnection(socket));
            } else {
                CloseHelper.quietClose(socket);
            }
        });
    }

    /** The peer's name is "it", because a loss is reported after the host's name. */
    static Channel<ClusterMessage> openChannel(SocketChannel socket, Timeouts timeouts) {
        return new Channel<>(ClusterMessage.PROTOCOL, Channel.Streams.of(socket), "it", timeouts).start();
    }

    int getPort() {
        return port.getPort();
    }

    private void handleConnection(SocketChannel socket) {
        try {
            Optional<Timeouts> timeouts = handshake.accept(socket);
            if (timeouts.isEmpty()) {
                Handshake.refuse(socket, "this port belongs to a job, which accepts only its own ranks");
                return;
            }
            Channel<ClusterMessage> channel = openChannel(socket, timeouts.get());
            Join join = channel.expect(channel.receiveWithTimeout(), Join.class);
            if (join.rank() < 0 || join.rank() >= job.size()) {
                channel.abort();
            } else if (joinedRanks.add(join.rank())) {
                handler.onJoin(join, socket.socket(), channel);
            } else {
                channel.send(new ClusterMessage.DuplicateRank());
                channel.close();
            }
        } catch (Failure | IllegalArgumentException e) {
            CloseHelper.quietClose(socket);
        } finally {
            connectionPermits.release();
        }
    }

    @Override
    public void close() {
        port.close();
    }
}
