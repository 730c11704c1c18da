package perftest.transport.socket.hot;

import static java.util.Objects.requireNonNull;

import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.platform.linux.Epoll;
import perftest.platform.linux.FileDescriptors;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Failure;
import perftest.transport.Connections;
import perftest.transport.PageOffsets;

/** System calls on the sockets' descriptors, with epoll and no event loop. */
final class DirectConnections implements Connections {
    private static final int LINK_KEY = -1;
    private static final int RECEIVE_BYTES = 256 << 10;

    private final Socket[] sockets;
    private final Epoll epoll = new Epoll();
    private @Nullable NativeMemory memory;
    private long buffer;
    private @Nullable Handler handler;
    private boolean linkHasInput;

    private DirectConnections(int count) {
        sockets = new Socket[count];
    }

    static Connections of(SelectableChannel link, List<SocketChannel> channels) {
        DirectConnections connections = new DirectConnections(channels.size());
        try {
            connections.memory = NativeMemory.allocateZeroed((long) RECEIVE_BYTES + PageOffsets.RECEIVE_STAGING);
            connections.buffer = connections.memory.address() + PageOffsets.RECEIVE_STAGING;
            // Edge-triggered, since a query may stay unread for a while and must not wake every poll.
            connections.epoll.add(FileDescriptors.of(link), Epoll.IN | Epoll.EDGE, LINK_KEY);
            for (int i = 0; i < channels.size(); i++) {
                connections.sockets[i] = new Socket(FileDescriptors.of(channels.get(i)));
                connections.epoll.add(connections.sockets[i].intValue(), Epoll.IN, i);
            }
            return connections;
        } catch (RuntimeException | Error e) {
            connections.close();
            throw e;
        }
    }

    @Override
    public int getCount() {
        return sockets.length;
    }

    @Override
    public void start(Handler newHandler) {
        handler = newHandler;
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public int write(int connection, long address, int length) {
        try {
            int written = sockets[connection].sendAddress(address, 0, length);
            if (written == 0) {
                epoll.modify(getDescriptor(connection), Epoll.IN | Epoll.OUT, connection);
            }
            return written;
        } catch (IOException e) {
            throw new Failure("a data connection failed", e);
        }
    }

    @Override
    public boolean poll(int timeoutMs) {
        int events = epoll.await(timeoutMs);
        for (int event = 0; event < events; event++) {
            int connection = epoll.getKey(event);
            if (connection == LINK_KEY) {
                linkHasInput = true;
            } else {
                handleEvent(connection, epoll.getEventMask(event));
            }
        }
        return events > 0;
    }

    private void handleEvent(int connection, int flags) {
        Handler currentHandler = requireNonNull(handler);
        if ((flags & Epoll.OUT) != 0) {
            epoll.modify(getDescriptor(connection), Epoll.IN, connection);
            currentHandler.onWritable(connection);
        }
        try {
            int length = flags == Epoll.OUT ? 0 : sockets[connection].recvAddress(buffer, 0, RECEIVE_BYTES);
            if (length < 0) {
                throw new Failure("the peer closed a data connection");
            } else if (length > 0) {
                currentHandler.onReceived(connection, null, buffer, length);
            }
        } catch (IOException e) {
            throw new Failure("a data connection failed", e);
        }
    }

    @Override
    public boolean pollLinkInput() {
        boolean hadInput = linkHasInput;
        linkHasInput = false;
        return hadInput;
    }

    @Override
    public int getDescriptor(int connection) {
        return sockets[connection].intValue();
    }

    @Override
    public void close() {
        CloseHelper.closeAll(epoll, memory);
    }
}
