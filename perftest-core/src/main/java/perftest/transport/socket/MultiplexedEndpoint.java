package perftest.transport.socket;

import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Probe;
import perftest.platform.jvm.SpecializingLoader;
import perftest.platform.linux.FileDescriptors;
import perftest.spec.Failure;
import perftest.spec.IoPath;
import perftest.spec.SocketOptions;
import perftest.text.Names;
import perftest.transport.Connections;
import perftest.transport.Endpoint;
import perftest.transport.Medium;
import perftest.transport.Route;
import perftest.transport.SocketType;
import perftest.transport.netty.Pipelines;
import perftest.transport.netty.Tls;

/** One thread's share of {@code --connections}, and its control link. */
final class MultiplexedEndpoint implements Endpoint {
    final List<SocketChannel> sockets = new ArrayList<>();

    private final SocketEndpoint link;
    private final SocketType type;
    private final @Nullable Tls tls;
    private volatile @Nullable Connections openConnections;
    private volatile Probe firstCounters = _ -> {};

    MultiplexedEndpoint(SocketEndpoint link, SocketType type, @Nullable Tls tls) {
        this.link = link;
        this.type = type;
        this.tls = tls;
    }

    @Override
    public Route getRoute() {
        return new Route(
                Names.of(link.path()), link.path() == IoPath.DIRECT ? Route.USER_BUFFER : Route.STAGED, false, false);
    }

    @Override
    public Thread newThread(Runnable task, String name) {
        return link.newThread(task, name);
    }

    @Override
    public Medium open(SpecializingLoader code) {
        try {
            link.socket().configureBlocking(false);
            for (SocketChannel socket : sockets) {
                socket.configureBlocking(false);
            }
            Medium.Multiplexed medium = link.path() == IoPath.DIRECT
                    ? openDirect(code)
                    : new Pipelines(link.path(), type, tls, code).openMultiplexed(link.socket(), sockets);
            openConnections = medium.connections();
            if (hasCounters()) {
                firstCounters = createCounters(medium.connections(), 0);
            }
            return medium;
        } catch (IOException | RuntimeException | Error e) {
            throw new Failure("cannot set up the data connections", e);
        }
    }

    private Medium.Multiplexed openDirect(SpecializingLoader code) {
        SocketEndpoint.WireFactory wires = SocketEndpoint.createDirectWireFactory(code);
        return new Medium.Multiplexed(
                new Medium.ByteStream(wires.open(link.socket(), null), false), wires.openMany(link.socket(), sockets));
    }

    /** The data connections have the link's settings. */
    @Override
    public Map<String, String> readSettings() {
        return link.readSettings();
    }

    /** The link's buffer sizes represent those of the data connections only if they were set, and not autotuned. */
    @Override
    public Probe createSettingsProbe() {
        return sink -> {
            SocketOptions options = link.getSocketOptions();
            link.createSettingsProbe().read((metric, value) -> {
                if ((metric == Metric.SNDBUF && options.sendBuffer() != null)
                        || (metric == Metric.RCVBUF && options.receiveBuffer() != null)) {
                    sink.accept(metric, value);
                }
            });
            Connections connections = openConnections;
            if (connections != null && hasCounters()) {
                sink.accept(
                        Metric.RETRANSMITS,
                        IntStream.range(0, sockets.size())
                                .mapToLong(i -> Metrics.readFrom(createCounters(connections, i))
                                        .get(Metric.RETRANSMITS))
                                .reduce(0, (sum, count) -> Math.min(sum, count) < 0 ? Metrics.ABSENT : sum + count));
            }
        };
    }

    /** Samples the first connection, which represents the others since they are served round-robin. */
    @Override
    public Probe createCounterProbe() {
        return new SampledConnection();
    }

    /** Omits the metrics that would be read as those of all connections. */
    private final class SampledConnection implements Probe, ObjLongConsumer<Metric> {
        private ObjLongConsumer<Metric> target = (_, _) -> {};

        @Override
        public synchronized void read(ObjLongConsumer<Metric> sink) {
            target = sink;
            firstCounters.read(this);
        }

        @Override
        public void accept(Metric metric, long value) {
            if (metric != Metric.RETRANSMITS && metric != Metric.PATH_MTU) {
                target.accept(metric, value);
            }
        }
    }

    private boolean hasCounters() {
        return type.isNetwork() && SocketPaths.hasNativeLibrary();
    }

    private Probe createCounters(Connections connections, int index) {
        SocketChannel socket = sockets.get(index);
        int descriptor = socket.isOpen() ? FileDescriptors.of(socket) : connections.getDescriptor(index);
        return new SocketCounters(new Socket(descriptor), true, false);
    }

    @Override
    public void close() {
        sockets.forEach(CloseHelper::quietClose);
        link.close();
    }
}
