package perftest.transport;

import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;

/**
 * One thread's connection to its peer. A message is a {@link MessageHeader} followed by a body, which may be written and read in
 * any chunks. All methods except {@link #poll} block. A broken link throws {@link Failure}.
 */
public interface Link extends AutoCloseable {
    /** The bytes before a buffer that {@link #sendFramed} and {@link #postReceiveBuffer} may overwrite. */
    int HEADROOM = 3 * Long.BYTES;

    /** Starts a message. Data may be buffered until {@link #flush}. */
    void begin(long header);

    void writeLong(long value);

    /** Starts a datagram's body with a long whose upper half is set to the send timestamp. */
    default void writeTimestamped(int lowerHalf) {
        throw new UnsupportedOperationException("only datagrams carry a time");
    }

    /** Copies body bytes from offset {@code address} of {@code array}, or from native memory if {@code array} is null. */
    void write(@Nullable Object array, long address, long length);

    /** Equivalent to {@link #begin} and one {@link #write}, with one capacity check. Not for datagrams. */
    void send(long header, @Nullable Object array, long address, long length);

    /** Sends bytes without copying them. They must not change until {@link #reclaimZeroCopyBuffers} returns. */
    void sendZeroCopy(long address, long length);

    /** Sends the rest of a message without copying it, and flushes. May overwrite the headroom before {@code address}. */
    default void sendFramed(long address, long length) {
        sendZeroCopy(address, length);
        flush();
    }

    void flush();

    /** Blocks until the peer or the kernel has released every buffer passed to {@link #sendZeroCopy}. */
    void reclaimZeroCopyBuffers();

    /** Posts the buffer for the next body of {@code length} bytes. The link may overwrite it and its headroom with any data. */
    default void postReceiveBuffer(long address, int length) {}

    /** Returns the next header, or {@link MessageHeader#NONE}. The previous body must have been read completely. */
    long poll();

    /** Reads what {@link #writeLong} wrote. */
    long readLong();

    void read(@Nullable Object array, long address, long length);

    /** Waits for body bytes, and returns how many are contiguous in the transport's buffer, up to {@code maxBytes}. */
    long available(long maxBytes);

    /** Consumes available bytes in place, and returns their address, which is valid until the next call on this link. */
    long consume(long length);

    /**
     * Spins, or blocks for up to {@code maxSleepMs}, after an empty poll.
     *
     * @param spins the number of consecutive empty polls
     * @param maxSleepMs 0 forces spinning
     */
    void idle(long spins, int maxSleepMs);

    /** Returns the amount flushed, in a link-specific unit. Any thread may call it. */
    long getSentCount();

    /** Returns the amount received. On a reliable link it eventually equals the peer's {@link #getSentCount}. */
    long getReceivedCount();

    /** Returns the number of successful receive calls on a datagram link; otherwise a negative value. */
    default long getReceiveCallCount() {
        return -1;
    }

    /** Returns the number of errors that a lossy link ignored. */
    default long getErrorCount() {
        return 0;
    }

    @Override
    void close();
}
