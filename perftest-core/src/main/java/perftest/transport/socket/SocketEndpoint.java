package perftest.transport.socket;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.measure.Fact;
import perftest.measure.Probe;
import perftest.platform.jvm.SpecializingLoader;
import perftest.platform.linux.Poll;
import perftest.spec.Failure;
import perftest.spec.IoPath;
import perftest.spec.Side;
import perftest.spec.SocketOptions;
import perftest.text.Names;
import perftest.text.Units;
import perftest.transport.ConnectionContext;
import perftest.transport.Connections;
import perftest.transport.DatagramPath;
import perftest.transport.Endpoint;
import perftest.transport.LinkRequest;
import perftest.transport.Medium;
import perftest.transport.Route;
import perftest.transport.SocketType;
import perftest.transport.Wire;
import perftest.transport.netty.Pipelines;
import perftest.transport.netty.Tls;
import perftest.transport.socket.hot.DirectWire;

/** One end of a socket link. It owns the socket from construction, whether or not it is connected. */
public final class SocketEndpoint implements Endpoint {

    /** From these lengths, a separate system call is faster than a copy from the staging buffer. */
    private static final long MIN_UNSTAGED_BYTES = 32 * Units.KIB;

    private static final long MIN_STREAM_UNSTAGED_BYTES = 128 * Units.KIB;

    /** Below this many datagrams per second, a receiver keeps up without GRO. */
    private static final double MIN_GRO_RATE = 250_000;

    private final SocketType type;
    private final LinkRequest request;
    private final Side side;
    private final IoPath path;
    private final SelectableChannel socket;
    private final SocketTuning tuning;
    private final long datagramMark;
    private final @Nullable Tls tls;
    private final List<AutoCloseable> sharedResources = new ArrayList<>();
    private @Nullable DatagramPath datagramPath;

    /** Creates the direct path's wires from one specialized copy of the code. */
    public interface WireFactory {
        /** @param poll used for sleeping on a per-request socket; null to use a selector */
        Wire open(SelectableChannel channel, @Nullable Poll poll);

        Connections openMany(SelectableChannel link, List<SocketChannel> sockets);
    }

    SocketEndpoint(
            SocketType type, LinkRequest request, ConnectionContext peer, SelectableChannel socket, @Nullable Tls tls) {
        this.tls = tls;
        this.type = type;
        this.request = request;
        this.socket = socket;
        side = peer.side();
        path = SocketPaths.selectPath(request.socket());
        datagramMark = peer.getDatagramPrefix();
        tuning = new SocketTuning(type, request.socket(), socket);
    }

    static WireFactory createDirectWireFactory(SpecializingLoader loader) {
        return loader.newFactory(WireFactory.class, DirectWire.Factory.class);
    }

    void closeWithEndpoint(AutoCloseable shared) {
        sharedResources.add(shared);
    }

    IoPath path() {
        return path;
    }

    SelectableChannel socket() {
        return socket;
    }

    SocketTuning tuning() {
        return tuning;
    }

    /** Called once a datagram socket is connected. */
    void onConnected(InetAddress peer) {
        boolean usesGro = request.hints().messagesPerSecond() >= MIN_GRO_RATE;
        datagramPath = new DatagramPath(
                tuning.findNativeSocket(), peer, request.hints().streams(), usesGro);
    }

    @Override
    public Optional<String> getLastIgnoredError() {
        return datagramPath == null ? Optional.empty() : datagramPath.getLastError();
    }

    @Override
    public Route getRoute() {
        LinkRequest.Payload sent = request.getPayload(side);
        LinkRequest.Copying copying = request.hints().copying();
        boolean prefersZeroCopy = copying == LinkRequest.Copying.AUTOMATIC
                ? sent.segmentBytes() >= Route.MIN_USER_BUFFER_BYTES
                : copying == LinkRequest.Copying.ZERO_COPY;
        boolean isZeroCopy = prefersZeroCopy && sent.zeroCopyCapable() && (sent.framed() || !type.isLossy());
        return new Route(Names.of(path), isZeroCopy ? Route.USER_BUFFER : Route.STAGED, isZeroCopy, false);
    }

    /** Netty pools objects and buffers only on a {@code FastThreadLocalThread}, such as its event loops use. */
    @Override
    public Thread newThread(Runnable task, String name) {
        return path == IoPath.DIRECT ? Endpoint.super.newThread(task, name) : Pipelines.newThread(task, name);
    }

    @Override
    public Medium open(SpecializingLoader loader) {
        Wire wire = null;
        try {
            socket.configureBlocking(false);
            wire = path == IoPath.DIRECT
                    ? createDirectWireFactory(loader).open(socket, null)
                    : new Pipelines(path, type, tls, loader).openLinkWire(socket);
            // A new Netty channel always sets TCP_NODELAY, so apply the options again.
            tuning.apply();
            LinkRequest.Payload received = request.getPayload(side.peer());
            boolean unstaged = received.copiedOut()
                    && received.segmentBytes()
                            >= (request.hints().streams() ? MIN_STREAM_UNSTAGED_BYTES : MIN_UNSTAGED_BYTES);
            return datagramPath == null
                    ? new Medium.ByteStream(wire, unstaged)
                    : new Medium.Datagrams(wire, datagramMark, datagramPath);
        } catch (IOException | RuntimeException | Error e) {
            CloseHelper.close(wire);
            throw new Failure("cannot set up the data connection", e);
        }
    }

    @Override
    public Map<String, String> readSettings() {
        Map<String, String> facts = tuning.readFacts();
        if (request.hints().streams()) {
            SocketBuffer.SEND.probeMaxSize().ifPresent(bytes -> facts.put(Fact.MAX_SNDBUF.getKey(), "" + bytes));
            SocketBuffer.RECEIVE.probeMaxSize().ifPresent(bytes -> facts.put(Fact.MAX_RCVBUF.getKey(), "" + bytes));
        }
        if (request.socket().io() == null) {
            SocketPaths.getUnavailabilityReason(IoPath.DIRECT)
                    .ifPresent(cause -> facts.put(Fact.IO_FALLBACK.getKey(), cause));
        }
        if (tls != null) {
            tls.describe(facts);
        }
        if (datagramPath != null) {
            facts.put("gso", datagramPath.isSegmented() ? "on" : "off");
        }
        return facts;
    }

    SocketOptions getSocketOptions() {
        return request.socket();
    }

    @Override
    public Probe createSettingsProbe() {
        return addPathMetrics(tuning);
    }

    @Override
    public Probe createCounterProbe() {
        return addPathMetrics(tuning.createCounterProbe());
    }

    private Probe addPathMetrics(Probe probe) {
        return sink -> {
            probe.read(sink);
            if (datagramPath != null) {
                datagramPath.read(sink);
            }
        };
    }

    @Override
    public void close() {
        CloseHelper.quietClose(socket);
        CloseHelper.quietCloseAll(sharedResources);
    }
}
