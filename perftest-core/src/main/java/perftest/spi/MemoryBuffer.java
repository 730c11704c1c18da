package perftest.spi;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * A send or receive buffer of a {@link MemoryProvider}. If the CPU cannot address it, perftest stages each message in host
 * memory: it copies the message out before the send, and in after the receive.
 *
 * <p>A copy may return before it completes. perftest then touches neither range until {@link #isComplete} returns true. The
 * copy methods run once per message, so they should not allocate.
 */
public interface MemoryBuffer extends AutoCloseable {
    /** Returns the memory, if the CPU can address it. perftest then reads and writes it directly. */
    Optional<MemorySegment> segment();

    /** Starts to copy {@code length} bytes at {@code offset} in {@code staging} to the same offset in this buffer. */
    void copyIn(MemorySegment staging, long offset, long length);

    /** Starts to copy {@code length} bytes at {@code offset} in this buffer to the same offset in {@code staging}. */
    void copyOut(MemorySegment staging, long offset, long length);

    /** Returns, without blocking, whether all copies into and out of this buffer have completed. */
    default boolean isComplete() {
        return true;
    }

    /** Frees the memory. After a failed test it must first cancel or await the copies that are still pending. An exception is ignored. */
    @Override
    void close();
}
