package perftest.transport.socket;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.platform.linux.FileDescriptors;
import perftest.platform.linux.Poll;
import perftest.transport.ConnectionContext;
import perftest.transport.Wire;

/** Accepts one connection per request on the measuring thread, and passes other sessions' connections to the server. */
final class AcceptingConnectionFactory extends PerRequestSockets {
    /** The ticket follows the handshake immediately. A silent foreign connection delays the thread by about a millisecond. */
    private static final int MAX_TICKET_POLLS = 2000;

    /** A connection that the server returns causes no wake-up, so this many short sleeps follow each hand-over. */
    private static final int SHORT_SLEEP_COUNT = 1000;

    private final ConnectionContext.Port port;
    private final int linkDescriptor;
    private final ByteBuffer firstBytes;
    private final byte[] receivedTicket;
    private @Nullable SocketChannel accepted;
    private int remainingPolls;
    private int remainingShortSleeps;
    private boolean linkHasInput;

    AcceptingConnectionFactory(
            SocketOpener opener,
            SocketEndpoint.WireFactory directWires,
            int ticketIndex,
            int linkDescriptor,
            @Nullable ServerSocketChannel unixListener) {
        super(opener, directWires, ticketIndex);
        this.linkDescriptor = linkDescriptor;
        receivedTicket = new byte[ticket.length];
        firstBytes = ByteBuffer.allocateDirect(receivedTicket.length);
        port = opener.peer().borrowListener(unixListener, ticketIndex);
    }

    @Override
    public @Nullable Wire next(int timeoutMs) throws IOException {
        linkHasInput = false;
        SocketChannel returned = accepted == null ? port.pollReturnedConnection() : null;
        if (returned != null) {
            accepted = returned;
            returned.configureBlocking(false);
        } else if ((accepted == null && !accept(timeoutMs)) || !pollTicket(requireNonNull(accepted), timeoutMs)) {
            return null;
        }
        SocketChannel socket = requireNonNull(accepted);
        opener.tune(socket);
        Wire wire = openWire(socket);
        accepted = null;
        return wire;
    }

    private boolean accept(int timeoutMs) throws IOException {
        ServerSocketChannel listener = port.listener();
        boolean isReady = poll.await(
                FileDescriptors.of(listener),
                Poll.IN,
                linkDescriptor,
                remainingShortSleeps > 0 ? Math.min(1, timeoutMs) : timeoutMs);
        remainingShortSleeps = Math.max(0, remainingShortSleeps - 1);
        linkHasInput = poll.isSecondReady();
        try {
            accepted = isReady ? listener.accept() : null;
        } catch (ClosedChannelException serverClosed) {
            return false;
        }
        if (accepted == null) {
            return false;
        }
        accepted.configureBlocking(false);
        firstBytes.clear();
        remainingPolls = MAX_TICKET_POLLS;
        return true;
    }

    private boolean pollTicket(SocketChannel socket, int timeoutMs) {
        try {
            if (timeoutMs > 0) {
                poll.await(FileDescriptors.of(socket), Poll.IN, Poll.NONE, 1);
                remainingPolls = 0;
            }
            if (socket.read(firstBytes) >= 0 && firstBytes.hasRemaining() && remainingPolls-- > 0) {
                return false;
            }
            firstBytes.get(0, receivedTicket);
            if (!firstBytes.hasRemaining() && MessageDigest.isEqual(receivedTicket, ticket)) {
                return true;
            }
            port.handOver(socket, firstBytes.flip());
            remainingShortSleeps = SHORT_SLEEP_COUNT;
        } catch (IOException disconnected) {
            CloseHelper.quietClose(socket);
        }
        accepted = null;
        return false;
    }

    @Override
    public boolean linkHasInput() {
        return linkHasInput;
    }

    @Override
    public void close() {
        CloseHelper.quietCloseAll(accepted, port, pipelines);
    }
}
