package perftest.transport.socket;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;
import perftest.platform.linux.Poll;
import perftest.transport.ConnectionFactory;
import perftest.transport.Wire;
import perftest.transport.netty.Pipelines;

/** The common part of the client's and the server's connection factories in {@code connect_lat}. */
abstract class PerRequestSockets implements ConnectionFactory {
    final SocketOpener opener;
    final byte[] ticket;
    final Poll poll;

    /** Null on the direct path. */
    @Nullable
    Pipelines pipelines;

    private final SocketEndpoint.WireFactory directWires;

    PerRequestSockets(SocketOpener opener, SocketEndpoint.WireFactory directWires, int ticketIndex) {
        this.opener = opener;
        this.directWires = directWires;
        ticket = opener.peer().getTicket(ticketIndex);
        poll = new Poll();
    }

    /** Returns a wire that owns {@code socket}. */
    final Wire openWire(SocketChannel socket) throws IOException {
        return pipelines == null ? directWires.open(socket, poll) : pipelines.openPerRequestWire(socket);
    }

    @Override
    public final long timeoutNs() {
        return opener.peer().timeoutNs();
    }
}
