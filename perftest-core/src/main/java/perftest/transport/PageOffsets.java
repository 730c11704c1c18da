package perftest.transport;

/**
 * Buffer offsets within a page, chosen to avoid 4K aliasing. On Zen 3, the kernel's {@code rep movsb} drops from 50 GB/s to 3
 * GB/s when the destination is 1 to 31 bytes past the source, modulo 4096.
 *
 * Socket buffers and rings are page-aligned, with one or two headers before the payload. These offsets are at least a quarter of
 * a page from any copy destination, and have the same alignment within a cache line.
 */
public final class PageOffsets {
    public static final int SEND_STAGING = 1024;
    public static final int RECEIVE_STAGING = 3072;

    private static final int SEND_BUFFER = 2048;
    private static final int RECEIVE_BUFFER = 1024;

    private PageOffsets() {}

    /** Returns the offset of a user's send or receive buffer that is not in shared memory. */
    public static int getOffset(boolean onSocket, Route route, boolean sending) {
        // A shared buffer is page-aligned, and a distance of 0 causes no aliasing.
        return !onSocket && (route.zeroCopy() || route.mapped())
                ? 0
                : (sending ? SEND_BUFFER : RECEIVE_BUFFER) + MessageHeader.BYTES;
    }
}
