package perftest.transport.socket;

import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;
import perftest.spec.Side;
import perftest.spec.SkipException;
import perftest.spec.TlsProvider;
import perftest.text.Names;
import perftest.text.Units;
import perftest.transport.ConnectionContext;
import perftest.transport.DataPath;
import perftest.transport.Endpoint;
import perftest.transport.LinkRequest;
import perftest.transport.SocketType;
import perftest.transport.netty.Tls;

/** Connects the data sockets of one flow. TCP and UDP use the control connection's port number. */
final class SocketSetup {

    /** At most 1/20 of the connections are in progress at once, to stay within the server's limit on pending ones. */
    private static final int BATCH_DIVISOR = 20;

    private static final int MAX_BATCH_SIZE = 256;

    private final SocketType type;
    private final LinkRequest request;
    private final ConnectionContext peer;
    private final List<Endpoint> endpoints;
    private final List<SocketEndpoint> links = new ArrayList<>();
    private @Nullable Tls tls;
    private @Nullable ServerSocketChannel unixListener;

    /** Opens the sockets of the path that is being connected. */
    private SocketOpener opener;

    private boolean inheritsOptions;

    SocketSetup(SocketType type, LinkRequest request, ConnectionContext peer, List<Endpoint> endpoints) {
        this.type = type;
        this.request = request;
        this.peer = peer;
        this.endpoints = endpoints;
        opener = createOpener(0);
    }

    private SocketOpener createOpener(int index) {
        return new SocketOpener(type, request.socket(), peer, peer.getPaths().get(getPathIndex(index)));
    }

    /** Links use the paths round-robin, and an extra connection uses the path of its link. */
    private int getPathIndex(int index) {
        return index % request.links() % peer.getPaths().size();
    }

    /** The server prepares its listener for the path of connection {@code index}, and the client waits for that. */
    private void selectPath(int index) throws IOException {
        opener = createOpener(index);
        if (peer.side() == Side.CLIENT) {
            peer.receive();
            return;
        }
        if (type == SocketType.TCP) {
            inheritsOptions = peer.tunePort(opener.needsOwnListener() ? opener::tuneListener : null);
            if (opener.needsOwnListener() && request.extra().perRequest()) {
                warnOfLateOptions("connect_lat shares its listening socket with other clients");
            } else if (opener.needsOwnListener() && !inheritsOptions) {
                warnOfLateOptions("another client's connect_lat was using its port; run the test again afterwards");
            }
        }
        peer.send();
    }

    private void warnOfLateOptions(String cause) {
        if (request.socket().affectsHandshake()) {
            peer.addWarning("the server set --congestion or --rcvbuf only after TCP's handshake, which can leave the"
                    + " default's pacing or window limit in force, because " + cause);
        }
    }

    private void tune(SelectableChannel socket) throws IOException {
        if (inheritsOptions) {
            new SocketTuning(type, request.socket(), socket).apply();
        } else {
            opener.tune(socket);
        }
    }

    void connect() {
        TlsProvider provider = request.socket().tls();
        tls = provider == null
                ? null
                : new Tls(provider, peer, request.links() + request.extra().count());
        try {
            if (type == SocketType.UDP) {
                connectDatagrams();
            } else if (peer.side() == Side.CLIENT) {
                connectStreams();
            } else if (type == SocketType.UDS) {
                acceptOnFile();
            } else {
                acceptOnPort();
            }
        } catch (IOException e) {
            boolean isUnreachable = e instanceof SocketTimeoutException
                    || e instanceof ConnectException
                    || e instanceof NoRouteToHostException;
            throw new Failure("cannot open a " + Names.of(type) + " data connection" + describePath() + ": "
                    + Failure.describe(e) + (isUnreachable ? getFailureHint("") : ""));
        } finally {
            if (tls != null) {
                closeWithFirstLink(tls);
            }
        }
    }

    /** Makes the first endpoint close a resource that all endpoints share. */
    private void closeWithFirstLink(AutoCloseable shared) {
        if (links.isEmpty()) {
            CloseHelper.quietClose(shared);
        } else {
            links.get(0).closeWithEndpoint(shared);
        }
    }

    private SocketEndpoint adopt(SelectableChannel socket) throws IOException {
        LinkRequest.Extra extra = request.extra();
        SocketEndpoint link = new SocketEndpoint(type, request, peer, socket, tls);
        links.add(link);
        endpoints.add(
                extra.count() == 0
                        ? link
                        : extra.perRequest()
                                ? new PerRequestEndpoint(link, opener, tls, request.links(), unixListener)
                                : new MultiplexedEndpoint(link, type, tls));
        tune(socket);
        return link;
    }

    /** Connects in batches, so that a high-latency path does not cost one round trip per connection. */
    private void connectExtra() throws IOException {
        int count = request.extra().perRequest() ? 0 : request.extra().count();
        int batchSize = Math.max(1, Math.min(MAX_BATCH_SIZE, count / BATCH_DIVISOR));
        Map<Integer, List<Integer>> indexesByPath = IntStream.range(request.links(), request.links() + count)
                .boxed()
                .collect(Collectors.groupingBy(this::getPathIndex, TreeMap::new, Collectors.toList()));
        for (List<Integer> indexes : indexesByPath.values()) {
            if (peer.getPaths().size() > 1) {
                selectPath(indexes.getFirst());
            }
            for (List<Integer> batch :
                    indexes.stream().gather(Gatherers.windowFixed(batchSize)).toList()) {
                if (peer.side() == Side.CLIENT) {
                    connectBatch(batch);
                    peer.receive();
                } else {
                    for (int index : batch) {
                        tune(addToEndpoint(peer.accept(index), index));
                    }
                    peer.send();
                }
            }
        }
    }

    private void connectBatch(List<Integer> indexes) throws IOException {
        Queue<SocketChannel> connecting = new ArrayDeque<>();
        for (int index : indexes) {
            SocketChannel socket = addToEndpoint(opener.open(), index);
            connecting.add(socket);
            opener.startConnect(socket, index);
        }
        for (int index : indexes) {
            SocketChannel socket = connecting.remove();
            if (!socket.finishConnect()) {
                try (Selector selector = Selector.open()) {
                    socket.register(selector, SelectionKey.OP_CONNECT);
                    selector.select(Units.toTimeoutMs(peer.timeoutNs()));
                }
            }
            if (!socket.finishConnect()) {
                throw new SocketTimeoutException("connection " + (index - request.links() + 1) + " timed out");
            }
            socket.write(ByteBuffer.wrap(peer.getTicket(index)));
        }
    }

    private SocketChannel addToEndpoint(SocketChannel socket, int index) {
        if (endpoints.get(index % request.links()) instanceof MultiplexedEndpoint multiplexed) {
            multiplexed.sockets.add(socket);
        }
        return socket;
    }

    private String describePath() {
        DataPath path = opener.path();
        return path.device().isEmpty()
                ? ""
                : " to " + path.server().getAddress().getHostAddress() + " over " + path.device();
    }

    private String getFailureHint(String fallback) {
        return opener.path().failureHint().isEmpty()
                ? fallback
                : "; " + opener.path().failureHint();
    }

    private void acceptOnPort() throws IOException {
        try {
            connectStreams();
        } finally {
            peer.tunePort(null);
        }
    }

    private void connectStreams() throws IOException {
        for (int index = 0; index < request.links(); index++) {
            if (index == 0 || peer.getPaths().size() > 1) {
                selectPath(index);
            }
            if (peer.side() == Side.CLIENT) {
                connectLink(index);
            } else {
                adopt(peer.accept(index));
            }
        }
        connectExtra();
    }

    private void connectLink(int index) throws IOException {
        if (type == SocketType.UDS && index == 0 && !Files.exists(peer.getSharedFile(), LinkOption.NOFOLLOW_LINKS)) {
            throw new SkipException("the ends share no directory: the server's socket is not in "
                    + peer.getSharedFile().getParent());
        }
        SocketChannel socket = opener.open();
        adopt(socket);
        if (type == SocketType.UDS) {
            socket.connect(opener.getServerAddress());
        } else {
            opener.bindSource(socket, index);
            socket.socket().connect(opener.getServerAddress(), Units.toTimeoutMs(peer.timeoutNs()));
        }
        socket.write(ByteBuffer.wrap(peer.getTicket(index)));
    }

    private void acceptOnFile() throws IOException {
        Path file = peer.getSharedFile();
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new Failure("cannot create the socket " + file, new FileAlreadyExistsException(file.toString()));
        }
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        AutoCloseable closeAndUnlink =
                () -> CloseHelper.closeAll(listener, () -> file.toFile().delete());
        try {
            try {
                listener.bind(UnixDomainSocketAddress.of(file), request.links() + MAX_BATCH_SIZE);
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
            } catch (IOException e) {
                throw new Failure("cannot create the socket " + file, e);
            }
            peer.listen(listener);
            unixListener = listener;
            connectStreams();
        } finally {
            if (request.extra().perRequest()) {
                closeWithFirstLink(closeAndUnlink);
            } else {
                CloseHelper.quietClose(closeAndUnlink);
            }
        }
    }

    /** Gives each link a connected socket. The server's sockets share one port, and the kernel demultiplexes by peer address. */
    private void connectDatagrams() throws IOException {
        for (int index = 0; index < request.links(); index++) {
            opener = createOpener(index);
            DatagramChannel socket = DatagramChannel.open(opener.getProtocolFamily());
            SocketEndpoint endpoint = adopt(socket);
            endpoint.tuning().enlargeReceiveBuffer(request.links());
            if (peer.side() == Side.CLIENT) {
                // The server binds first, since on one host the client's ephemeral port could be the one that it needs.
                peer.receive();
                opener.bindSource(socket, index);
            }
            DatagramHandshake handshake =
                    new DatagramHandshake(socket, peer, opener.path().server(), index);
            if (peer.side() == Side.SERVER) {
                handshake.runServer();
            } else if (!handshake.runClient()) {
                throw new Failure("no datagram was received from the server" + describePath()
                        + getFailureHint(
                                "; is UDP port " + opener.path().server().getPort()
                                        + " blocked? Do several servers share that address?"));
            }
            endpoint.onConnected(opener.path().server().getAddress());
        }
    }
}
