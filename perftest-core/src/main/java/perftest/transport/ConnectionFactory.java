package perftest.transport;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Provides a new connection for each request: the client connects and the server accepts. */
public interface ConnectionFactory extends AutoCloseable {
    /** Returns the next connection, which the caller closes, or null if none is ready within {@code timeoutMs}. */
    @Nullable
    Wire next(int timeoutMs) throws IOException;

    /** Returns whether the last {@link #next} found input on the link that carries the test's control messages. */
    default boolean linkHasInput() {
        return false;
    }

    /** Returns the bytes that the caller must send first on each connection, in the same write as its request. */
    default byte[] getPrefix() {
        return new byte[0];
    }

    /** Returns the maximum time that a connection may make no progress. */
    long timeoutNs();

    @Override
    void close();
}
