package perftest.transport.socket;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.SpecializingLoader;
import perftest.platform.linux.FileDescriptors;
import perftest.spec.Failure;
import perftest.spec.IoPath;
import perftest.spec.Side;
import perftest.text.Names;
import perftest.transport.Endpoint;
import perftest.transport.Medium;
import perftest.transport.Route;
import perftest.transport.netty.Pipelines;
import perftest.transport.netty.Tls;

/**
 * One thread of {@code connect_lat}: its link, and the factory of its per-request connections.
 *
 * @param unixListener the server's listener for Unix-domain sockets; otherwise null
 */
record PerRequestEndpoint(
        SocketEndpoint link,
        SocketOpener opener,
        @Nullable Tls tls,
        int ticketIndex,
        @Nullable ServerSocketChannel unixListener)
        implements Endpoint {
    @Override
    public Route getRoute() {
        return new Route(Names.of(link.path()), Route.USER_BUFFER, false, false);
    }

    @Override
    public Thread newThread(Runnable task, String name) {
        return link.newThread(task, name);
    }

    @Override
    public Medium open(SpecializingLoader loader) {
        SocketPaths.requireNativeLibrary("connect_lat");
        SocketEndpoint.WireFactory wires = SocketEndpoint.createDirectWireFactory(loader);
        PerRequestSockets factory = opener.peer().side() == Side.CLIENT
                ? new ClientConnectionFactory(opener, wires, ticketIndex)
                : new AcceptingConnectionFactory(
                        opener, wires, ticketIndex, FileDescriptors.of(link.socket()), unixListener);
        try {
            link.socket().configureBlocking(false);
            if (link.path() != IoPath.DIRECT) {
                factory.pipelines = new Pipelines(link.path(), opener.type(), tls, loader);
            }
            return new Medium.PerRequest(new Medium.ByteStream(wires.open(link.socket(), null), false), factory);
        } catch (IOException | RuntimeException | Error e) {
            factory.close();
            throw new Failure("cannot set up the data connections", e);
        }
    }

    @Override
    public Map<String, String> readSettings() {
        return link.readSettings();
    }

    @Override
    public void close() {
        link.close();
    }
}
