package perftest.transport.socket;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import perftest.spec.Failure;
import perftest.spec.SocketOptions;
import perftest.transport.ConnectionContext;
import perftest.transport.DataPath;
import perftest.transport.SocketType;

/** Opens and configures the data sockets of one flow on one path. */
record SocketOpener(SocketType type, SocketOptions options, ConnectionContext peer, DataPath path) {
    /** Client: opens an unconnected socket, which the caller closes. */
    SocketChannel open() throws IOException {
        return SocketChannel.open(type == SocketType.UDS ? StandardProtocolFamily.UNIX : getProtocolFamily());
    }

    ProtocolFamily getProtocolFamily() {
        return path.server().getAddress() instanceof Inet6Address
                ? StandardProtocolFamily.INET6
                : StandardProtocolFamily.INET;
    }

    SocketAddress getServerAddress() {
        return type == SocketType.UDS ? UnixDomainSocketAddress.of(peer.getSharedFile()) : path.server();
    }

    /** Sets all options, on a socket that has inherited none. */
    void tune(SelectableChannel socket) throws IOException {
        SocketTuning tuning = new SocketTuning(type, options, socket);
        tuning.applyBeforeHandshake(path);
        tuning.apply();
    }

    boolean needsOwnListener() {
        return options.affectsHandshake() || !path.device().isEmpty();
    }

    void tuneListener(ServerSocketChannel listener) throws IOException {
        SocketTuning tuning = new SocketTuning(type, options, listener);
        tuning.applyBeforeHandshake(path);
        tuning.setCongestion();
    }

    /** Client: starts a non-blocking connect. */
    void startConnect(SocketChannel socket, int index) throws IOException {
        tune(socket);
        if (type.isNetwork()) {
            bindSource(socket, index);
        }
        socket.configureBlocking(false);
        socket.connect(getServerAddress());
    }

    void bindSource(NetworkChannel socket, int index) throws IOException {
        InetAddress address = path.source();
        Integer firstPort = options.firstSourcePort();
        int port = firstPort == null ? 0 : firstPort + peer.getLinkNumber(index);
        if (firstPort != null && type == SocketType.TCP) {
            // The next test reuses the port immediately, so close with RST to avoid TIME-WAIT.
            socket.setOption(StandardSocketOptions.SO_REUSEADDR, true).setOption(StandardSocketOptions.SO_LINGER, 0);
        }
        try {
            if (address != null || firstPort != null || type == SocketType.UDP) {
                socket.bind(address == null && firstPort == null ? null : new InetSocketAddress(address, port));
            }
        } catch (SocketException e) {
            throw new Failure(
                    firstPort == null
                            ? "cannot bind the source address " + address
                            : "cannot use the source port " + port,
                    e);
        }
    }
}
