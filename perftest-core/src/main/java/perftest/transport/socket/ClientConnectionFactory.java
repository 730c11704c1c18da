package perftest.transport.socket;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.platform.linux.FileDescriptors;
import perftest.platform.linux.Poll;
import perftest.transport.Wire;

/** Connects one socket per request. */
final class ClientConnectionFactory extends PerRequestSockets {
    private final boolean usesTls;
    private @Nullable SocketChannel connecting;

    ClientConnectionFactory(SocketOpener opener, SocketEndpoint.WireFactory directWires, int ticketIndex) {
        super(opener, directWires, ticketIndex);
        usesTls = opener.options().tls() != null;
    }

    @Override
    public @Nullable Wire next(int timeoutMs) throws IOException {
        SocketChannel socket = connecting;
        if (socket == null) {
            socket = opener.open();
            connecting = socket;
            opener.startConnect(socket, 0);
        } else {
            poll.await(FileDescriptors.of(socket), Poll.OUT, Poll.NONE, timeoutMs);
        }
        // On the direct path the first write reports the outcome, so finishConnect would only add system calls.
        if (pipelines != null && !socket.finishConnect()) {
            return null;
        }
        if (usesTls) {
            socket.write(ByteBuffer.wrap(ticket));
        }
        Wire wire = openWire(socket);
        connecting = null;
        return wire;
    }

    @Override
    public byte[] getPrefix() {
        return usesTls ? new byte[0] : ticket.clone();
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(connecting, pipelines);
    }
}
