package perftest.session;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import perftest.control.PeerLostException;
import perftest.control.Preamble;
import perftest.control.TimeoutInputStream;
import perftest.measure.Deadline;
import perftest.spec.Failure;
import perftest.text.Units;

/** Connects to a server's port, and verifies that the peer is perftest with the same protocol version. */
final class ServerConnector {
    private static final long RETRY_INTERVAL_NS = 20 * Units.MILLISECOND_NS;

    /** The refusals before a notice; a server that was started together with its client causes about this many. */
    private static final int REFUSALS_BEFORE_NOTICE = 15;

    /** A server resets the handshakes in progress when it replaces its listening socket for another client's test. */
    private static final int MAX_RESETS = 3;

    private final ClientOptions options;
    private final String server;

    ServerConnector(ClientOptions options) {
        this.options = options;
        server = options.host + " port " + options.port;
    }

    SocketChannel connectWithRetries(BooleanSupplier stopRequested, Consumer<String> notices) {
        List<InetAddress> addresses = options.resolve(options.host);
        if (addresses.stream().anyMatch(InetAddress::isMulticastAddress)) {
            throw new PeerLostException(
                    options.host + " is a multicast group; HOST must be the unicast address of one server");
        }
        Deadline deadline = Deadline.after(options.timeoutClock, Math.min(options.connectTimeoutNs, options.timeoutNs));
        for (int refusalCount = 1; ; refusalCount++) {
            IOException error = null;
            boolean refused = false;
            for (InetAddress address : addresses) {
                try {
                    return connectAndGreet(
                            address, Math.max(Units.SECOND_NS, deadline.getRemainingNs()) / addresses.size());
                } catch (IOException e) {
                    error = refused ? error : e;
                    refused |= e instanceof ConnectException;
                }
            }
            // A server that is still starting refuses connections.
            if (!refused || deadline.hasExpired() || stopRequested.getAsBoolean()) {
                throw new PeerLostException("cannot connect to " + server + ": "
                        + Failure.describe(requireNonNull(error)) + (refused ? "; is perftest running there?" : ""));
            }
            if (refusalCount == REFUSALS_BEFORE_NOTICE) {
                notices.accept(server + " refuses the connection; retrying for "
                        + Units.formatDuration(options.timeoutNs) + ". Start perftest there.");
            }
            LockSupport.parkNanos(RETRY_INTERVAL_NS);
        }
    }

    private SocketChannel connectAndGreet(InetAddress address, long timeoutNs) throws IOException {
        for (int resetCount = 0; ; resetCount++) {
            SocketChannel socket = connect(address, timeoutNs);
            try {
                return greet(socket);
            } catch (IOException e) {
                CloseHelper.quietClose(socket);
                if (resetCount == MAX_RESETS) {
                    throw new PeerLostException(
                            server + " is not a perftest server: " + Failure.describe(e) + " during hello");
                }
            }
        }
    }

    private SocketChannel connect(InetAddress address, long timeoutNs) throws IOException {
        SocketChannel socket = SocketChannel.open();
        try {
            if (!options.bind.isEmpty()) {
                socket.socket()
                        .bind(new InetSocketAddress(
                                options.resolve(options.bind).get(0), 0));
            }
            socket.socket().connect(new InetSocketAddress(address, options.port), Units.toTimeoutMs(timeoutNs));
            // Repeated connects to a free local port can cause a TCP self-connection.
            if (socket.getLocalAddress().equals(socket.getRemoteAddress())) {
                socket.setOption(StandardSocketOptions.SO_LINGER, 0);
                throw new ConnectException("Connection refused");
            }
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e.getCause() instanceof UnsupportedAddressTypeException
                    ? new IOException("this machine has no IPv6", e)
                    : e;
        }
    }

    private SocketChannel greet(SocketChannel socket) throws IOException {
        String problem;
        try {
            socket.write(Preamble.encodeControl());
            byte[] greeting = new TimeoutInputStream(
                            socket.socket(), Deadline.after(options.timeoutClock, options.timeoutNs))
                    .readNBytes(Preamble.GREETING_BYTES);
            if (greeting.length < Preamble.GREETING_BYTES || !Preamble.isGreetingPrefix(greeting, greeting.length)) {
                problem = " is not a perftest server: it "
                        + (greeting.length == 0 ? "closed the connection" : "sent an invalid greeting")
                        + " during hello";
            } else if (Preamble.parseVersion(greeting) != Preamble.VERSION) {
                problem = " speaks version " + Preamble.parseVersion(greeting)
                        + " of the protocol, but this perftest uses version " + Preamble.VERSION
                        + "; use one release on both ends";
            } else {
                return socket;
            }
        } catch (SocketTimeoutException e) {
            problem = " is not a perftest server, or is frozen: no reply to hello for "
                    + Units.formatDuration(options.timeoutNs);
        }
        CloseHelper.quietClose(socket);
        throw new PeerLostException(server + problem);
    }
}
