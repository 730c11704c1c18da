package perftest.transport;

import perftest.spec.Failure;

/** The 64-bit header of each message: kind (8 bits), tag (24 bits) and body length (32 bits). */
public final class MessageHeader {
    /** No message. Every valid kind is positive. */
    public static final long NONE = 0;

    public static final int BYTES = Long.BYTES;
    public static final int TAG_MASK = (1 << 24) - 1;

    private MessageHeader() {}

    public static long of(int kind, long tag, long length) {
        return (long) kind << 56 | (tag & TAG_MASK) << 32 | length;
    }

    public static int kind(long header) {
        return (int) (header >>> 56);
    }

    public static int tag(long header) {
        return (int) (header >>> 32) & TAG_MASK;
    }

    public static long length(long header) {
        return header & 0xFFFF_FFFFL;
    }

    public static Failure newInvalidMessageFailure(long header) {
        return new Failure("invalid message on the data connection: kind=" + kind(header) + ", tag=" + tag(header)
                + ", length=" + length(header));
    }
}
