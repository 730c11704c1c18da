package perftest.transport;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import perftest.measure.Deadline;
import perftest.spec.Side;

/** The session services that a transport uses to connect the two ends of one flow. */
public interface ConnectionContext {
    /** Sets a socket's options before it listens. */
    interface Tuning {
        void apply(ServerSocketChannel listener) throws IOException;
    }

    /** A listener that a worker has borrowed. It also receives other sessions' connections. */
    interface Port extends AutoCloseable {
        ServerSocketChannel listener();

        /** Passes the server a connection whose first bytes are late or do not match the ticket. */
        void handOver(SocketChannel socket, ByteBuffer firstBytes);

        /** Returns a connection whose ticket the server has read, or null if there is none. */
        @Nullable
        SocketChannel pollReturnedConnection();

        @Override
        void close();
    }

    Side side();

    /** Returns a path in this end's directory, whose file name is unique to the flow and equal on both ends. */
    Path getSharedFile();

    /** Returns the secret 64-bit prefix of this test's datagrams. */
    long getDatagramPrefix();

    /** Returns the paths that the links use round-robin: at least one, and at most one per link. */
    List<DataPath> getPaths();

    /** Adds a warning to the flow's result. */
    void addWarning(String warning);

    long timeoutNs();

    /** Starts a timeout on the session's clock. */
    Deadline startDeadline(long durationNs);

    /** Returns the timeout for a reply on a working path, derived from the duration of the peer's last step. */
    long getReplyTimeoutNs();

    /** Converts an index within this flow to an index over all flows of the test. */
    int getLinkNumber(int index);

    /** Notifies the peer that a set-up step is complete. */
    void send(long... numbers);

    /** Waits for the peer's next step. */
    long[] receive();

    /** Waits up to {@code timeoutNs} for the peer's next step; returns empty on timeout. */
    Optional<long[]> receive(long timeoutNs);

    /** Returns a cryptographically secure random value. */
    long nextRandomLong();

    /** Returns the first bytes of a data connection, which identify its session and link. */
    byte[] getTicket(int index);

    /** Server: also accepts data connections from {@code listener}, until it is closed. */
    void listen(ServerSocketChannel listener);

    /**
     * Server: makes the port's new connections inherit {@code tuning}, or the system's defaults if it is null.
     *
     * @return false, with no change made, while another test connects to the port throughout its run
     */
    boolean tunePort(@Nullable Tuning tuning) throws IOException;

    /**
     * Server: lets a worker thread accept connections directly, until it closes the result.
     *
     * @param listener one that was passed to {@link #listen}, or null for the server's port
     * @param index the index of the ticket that those connections start with
     */
    Port borrowListener(@Nullable ServerSocketChannel listener, int index);

    /** Server: waits for the data connection of a link. */
    SocketChannel accept(int index);
}
