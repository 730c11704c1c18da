package perftest.transport;

import perftest.text.Units;

/**
 * The I/O path and protocol that a flow actually uses.
 *
 * @param io the {@code --io} path; empty if there is no socket
 * @param zeroCopy whether the payload is sent from the user's buffer without a copy into the transport's
 * @param mapped whether one-sided operations access the peer's memory directly
 */
public record Route(String io, String protocol, boolean zeroCopy, boolean mapped) {
    public static final String IN_PLACE = "in-place";
    public static final String USER_BUFFER = "user-buffer";
    public static final String STAGED = "staged";

    /**
     * Below this length, copying a segment into the staging buffer is faster than sending it from the user's buffer. The send
     * buffers of such messages are contiguous, with no headroom, so they must not be framed.
     */
    public static final long MIN_USER_BUFFER_BYTES = 2 * Units.KIB;

    /** Returns whether the sender generates its payload in the transport's buffer, and has no send buffer. */
    public boolean generates() {
        return protocol.equals(IN_PLACE);
    }
}
