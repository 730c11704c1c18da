package perftest.transport.socket;

import java.util.List;
import java.util.Set;
import perftest.text.Names;
import perftest.transport.ConnectionContext;
import perftest.transport.Endpoint;
import perftest.transport.LinkRequest;
import perftest.transport.SocketType;
import perftest.transport.Transport;

/** TCP, UDP or Unix-domain sockets. */
public abstract sealed class SocketTransport implements Transport {
    public static final class Tcp extends SocketTransport {
        public Tcp() {
            super(SocketType.TCP);
        }
    }

    public static final class Udp extends SocketTransport {
        public Udp() {
            super(SocketType.UDP);
        }
    }

    public static final class Uds extends SocketTransport {
        public Uds() {
            super(SocketType.UDS);
        }
    }

    private final SocketType type;

    private SocketTransport(SocketType type) {
        this.type = type;
    }

    @Override
    public String name() {
        return Names.of(type);
    }

    @Override
    public Set<Capability> capabilities() {
        return switch (type) {
            case TCP -> Set.of(Capability.SOCKET, Capability.NETWORK);
            case UDP -> Set.of(Capability.SOCKET, Capability.NETWORK, Capability.LOSSY);
            case UDS -> Set.of(Capability.SOCKET);
        };
    }

    @Override
    public int getDescriptorsPerLink(LinkRequest request) {
        // With extra connections, a link also has a poller or one connection in progress.
        return (request.extra().count() > 0 ? 2 : 0)
                + switch (SocketPaths.selectPath(request.socket())) {
                    // A selector is an epoll instance and an eventfd.
                    case DIRECT -> request.hints().sleeps() ? 3 : 1;
                    case NIO -> 3;
                    // A duplicate of the socket, the ring and an eventfd.
                    case IO_URING -> 4;
                    // A duplicate, the epoll instance, an eventfd and a timerfd.
                    case EPOLL -> 5;
                };
    }

    @Override
    public void connect(LinkRequest request, ConnectionContext peer, List<Endpoint> endpoints) {
        new SocketSetup(type, request, peer, endpoints).connect();
    }
}
