package perftest.spi;

import java.nio.ByteBuffer;

/**
 * One end of one link. One thread calls every method, and only {@link #close} may block. Each buffer is direct, belongs
 * to the caller and is reused after the call. Anything thrown fails the test.
 */
public interface MessageTransceiver {
    /**
     * Sends the buffer's remaining bytes as one message. It may hold the message until {@link #flush}.
     *
     * @return false under back pressure; the caller then flushes, and offers the same message again
     */
    boolean send(ByteBuffer message) throws Exception;

    /**
     * Passes on the messages that {@link #send} has held.
     *
     * @return false if some are still held; the caller then calls it again
     */
    default boolean flush() throws Exception {
        return true;
    }

    /**
     * Puts the next message, if one has arrived, into the buffer, and advances the position past it.
     *
     * @param target at position 0, with room for {@link TransportContext#maxMessageBytes}
     * @return whether there was a message
     */
    boolean receive(ByteBuffer target) throws Exception;

    /** Releases everything that the link holds. The peer may have closed its end already, and this must not wait for it to do so. */
    void close() throws Exception;
}
