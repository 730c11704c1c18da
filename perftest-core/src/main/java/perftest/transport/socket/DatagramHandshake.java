package perftest.transport.socket;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.DatagramChannel;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;
import perftest.text.Units;
import perftest.transport.ConnectionContext;
import perftest.transport.MessageHeader;

/**
 * Connects one pair of datagram sockets. A source address can be forged, so the server answers a hello with a challenge
 * of the same length, and sends nothing more until the client has returned that over the control connection.
 */
final class DatagramHandshake {
    private static final long RETRY_NS = 20 * Units.MILLISECOND_NS;
    private static final int DATAGRAM_BYTES = 2 * Long.BYTES;

    private final DatagramChannel socket;
    private final ConnectionContext peer;
    private final InetSocketAddress server;
    private final long hello;
    private final DatagramPacket packet = new DatagramPacket(new byte[DATAGRAM_BYTES + 1], DATAGRAM_BYTES + 1);

    DatagramHandshake(DatagramChannel socket, ConnectionContext peer, InetSocketAddress server, int index) {
        this.server = server;
        this.socket = socket;
        this.peer = peer;
        hello = MessageHeader.of(0, index, 0);
    }

    /** Runs the server's side. The client enforces the deadline, and reports a timeout over the control connection. */
    void runServer() throws IOException {
        // Bind the address that the client used, not a wildcard, so that replies have it as their source.
        socket.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(server);
        peer.send();
        long challenge = peer.nextRandomLong() >>> Byte.SIZE;
        Optional<long[]> response = Optional.empty();
        while (response.isEmpty()) {
            if (Objects.equals(receive(socket.isConnected() ? 0 : RETRY_NS), hello)) {
                if (!socket.isConnected()) {
                    socket.connect(packet.getSocketAddress());
                }
                socket.write(encodeDatagram(challenge));
            }
            response = peer.receive(socket.isConnected() ? RETRY_NS : 0);
        }
        if (!socket.isConnected() || !Arrays.equals(response.get(), new long[] {challenge})) {
            throw new Failure("UDP address validation failed: the client did not return the challenge");
        }
    }

    /** Runs the client's side, once the server is bound. Returns false if no challenge arrives before the timeout. */
    boolean runClient() throws IOException {
        // An unconnected socket ignores the ICMP errors from a port that is still closed.
        for (long waitedNs = 0;
                waitedNs < peer.getReplyTimeoutNs() && peer.receive(0).isEmpty();
                waitedNs += RETRY_NS) {
            socket.send(encodeDatagram(hello), server);
            Long challenge = peer.startDeadline(RETRY_NS).await(this::receive);
            if (challenge != null) {
                socket.connect(server);
                peer.send(challenge);
                return true;
            }
        }
        return false;
    }

    /** Both words parse as a header of kind 0, which links skip, so a late duplicate is harmless. */
    private ByteBuffer encodeDatagram(long word) {
        return ByteBuffer.allocate(DATAGRAM_BYTES)
                .order(ByteOrder.nativeOrder())
                .putLong(peer.getDatagramPrefix())
                .putLong(word)
                .flip();
    }

    /** Returns the second word of the next datagram, or null if none with the session's mark arrives. */
    private @Nullable Long receive(long timeoutNs) throws IOException {
        try {
            socket.socket().setSoTimeout(Units.toTimeoutMs(timeoutNs));
            socket.socket().receive(packet);
        } catch (SocketTimeoutException e) {
            return null;
        }
        ByteBuffer words = ByteBuffer.wrap(packet.getData()).order(ByteOrder.nativeOrder());
        return packet.getLength() == DATAGRAM_BYTES && words.getLong() == peer.getDatagramPrefix()
                ? words.getLong()
                : null;
    }
}
