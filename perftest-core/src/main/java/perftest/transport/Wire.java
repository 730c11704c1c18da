package perftest.transport;

import java.io.IOException;

/** A non-blocking connection. Each value of {@code --io} has an implementation. */
public interface Wire extends AutoCloseable {
    /** The size of a {@code struct iovec}: an address, then a length. */
    int VECTOR_BYTES = 16;

    /** Returns the number of bytes written. After 0, the caller must retry with the same bytes. */
    int write(long address, int length) throws IOException;

    /** Like {@link #write}, but gathers from an array of {@code struct iovec}. */
    long writeVectors(long vectors, int count) throws IOException;

    /** Returns the number of bytes read, 0 if none are available, or -1 at end of stream. Makes at most one datagram receive. */
    int read(long address, int capacity) throws IOException;

    /** Returns the kernel's arrival timestamp of the last read, or 0 if it is unknown. */
    default long arrivalNs() {
        return 0;
    }

    /** Blocks until the requested readiness may have occurred, or for {@code timeoutMs}. */
    void sleep(boolean forInput, boolean forOutput, int timeoutMs) throws IOException;

    @Override
    void close();
}
