package perftest.session.listen;

import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.control.Preamble;
import perftest.transport.ConnectionContext;

/** Gives a worker exclusive use of a listening socket: the acceptor does not accept from it until this is closed. */
public final class ListenerLease implements ConnectionContext.Port {
    private final Acceptor acceptor;
    private final ServerSocketChannel listener;
    private final Queue<SocketChannel> returned = new ConcurrentLinkedQueue<>();
    private final Runnable removeHandler;
    private final Runnable endLease;

    public ListenerLease(Acceptor acceptor, ServerSocketChannel listener, byte[] ticket) {
        this.acceptor = acceptor;
        this.listener = listener;
        removeHandler = acceptor.addDataHandler(
                (preamble, socket) -> MessageDigest.isEqual(preamble, ticket) && returned.add(socket));
        endLease = acceptor.lease(listener);
    }

    @Override
    public ServerSocketChannel listener() {
        return listener;
    }

    @Override
    public void handOver(SocketChannel socket, ByteBuffer firstBytes) {
        acceptor.adopt(socket, ByteBuffer.allocate(Preamble.BYTES).put(firstBytes));
    }

    @Override
    public @Nullable SocketChannel pollReturnedConnection() {
        return returned.poll();
    }

    @Override
    public void close() {
        endLease.run();
        removeHandler.run();
        returned.forEach(CloseHelper::quietClose);
    }
}
