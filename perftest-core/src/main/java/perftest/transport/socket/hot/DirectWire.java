package perftest.transport.socket.hot;

import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.hot.JitConstants;
import perftest.platform.linux.FileDescriptors;
import perftest.platform.linux.Poll;
import perftest.platform.linux.ReceiveTimestamp;
import perftest.transport.Connections;
import perftest.transport.Wire;
import perftest.transport.socket.SocketEndpoint;

/** Calls Netty's native socket functions directly, without an event loop. */
public final class DirectWire implements Wire {

    private final SelectableChannel channel;
    private final Socket socket;
    private final @Nullable ReceiveTimestamp timestamps;
    private final @Nullable Poll poll;
    private @Nullable SelectionKey key;

    public static final class Factory implements SocketEndpoint.WireFactory {
        private @Nullable Socket lastSocket;

        @Override
        public Wire open(SelectableChannel channel, @Nullable Poll poll) {
            int descriptor = FileDescriptors.of(channel);
            // The constructor makes a system call. A Socket holds only the descriptor, which consecutive connections
            // reuse.
            Socket socket =
                    lastSocket != null && lastSocket.intValue() == descriptor ? lastSocket : new Socket(descriptor);
            lastSocket = socket;
            return new DirectWire(channel, socket, poll);
        }

        @Override
        public Connections openMany(SelectableChannel link, List<SocketChannel> sockets) {
            return DirectConnections.of(link, sockets);
        }
    }

    private DirectWire(SelectableChannel channel, Socket socket, @Nullable Poll poll) {
        this.poll = poll;
        this.channel = channel;
        this.socket = socket;
        timestamps = JitConstants.TIMESTAMPED && JitConstants.RESPONDER ? ReceiveTimestamp.of(socket.intValue()) : null;
    }

    @Override
    public int write(long address, int length) throws IOException {
        return socket.sendAddress(address, 0, length);
    }

    @Override
    public long writeVectors(long vectors, int count) throws IOException {
        return socket.writevAddresses(vectors, count);
    }

    @Override
    public int read(long address, int capacity) throws IOException {
        return socket.recvAddress(address, 0, capacity);
    }

    @Override
    public long arrivalNs() {
        return timestamps == null ? 0 : timestamps.getArrivalNs();
    }

    @Override
    public void sleep(boolean forInput, boolean forOutput, int timeoutMs) throws IOException {
        if (poll != null) {
            poll.await(socket.intValue(), (forInput ? Poll.IN : 0) | (forOutput ? Poll.OUT : 0), Poll.NONE, timeoutMs);
            return;
        }
        if (key == null) {
            key = channel.register(Selector.open(), 0);
        }
        key.interestOps((forInput ? SelectionKey.OP_READ : 0) | (forOutput ? SelectionKey.OP_WRITE : 0));
        key.selector().select(ready -> {}, timeoutMs);
    }

    @Override
    public void close() {

        if (key != null) {
            CloseHelper.quietClose(key.selector());
        }
        // A per-request socket has no endpoint to close it.
        CloseHelper.quietClose(poll == null ? null : channel);
    }
}
