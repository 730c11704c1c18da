package perftest.platform.jvm;

/** The settings of a {@link SpecializingLoader}. Each enables or disables a step of the per-message path. */
public enum JitFlag {
    RESPONDER,
    LOSSY,
    SLEEPS,
    VERIFIES,
    REWRITES,
    ZERO_COPY,
    /** The payload is generated in the link's buffer. */
    GENERATES,
    /** Messages are sent from several copies of the send buffer, round-robin. */
    ROTATES,
    /** {@code -u}: the send and receive buffers rotate through any number of slots. */
    MULTI_BUFFER,
    /** {@code --size-mix}: each message has its own size. */
    MIXED,
    /** Each message is sent from the send buffer, with its header in the headroom. */
    FRAMES,
    /** Messages are received directly into the receive buffer, including headers. */
    POSTS,
    SEGMENTED,
    HEAP,
    /** A buffer may have a staging buffer in host memory, through which each message is copied. */
    STAGES,
    UNEXPECTED,
    IN_PLACE,
    /** The receiver acknowledges messages. */
    ACKNOWLEDGED,
    /** The responder replies to each message. */
    HAS_REPLIES,
    /** Each datagram carries its send timestamp. */
    TIMESTAMPED,
    /** Wait time is measured, to show whether the network or a CPU limits a socket stream. */
    TIMES_WAITS,
    /** A stream reads the clock once for several windows. */
    GROUPS_WINDOWS,
    /** Messages have at most {@link #SMALL_BYTES}. */
    SMALL,
    /** Segments of at least {@link #STREAMED_BYTES} are copied into a ring by libc. */
    STREAMED,
    /** Segments of at least {@link #BULK_BYTES} are copied or filled by libc. */
    BULK;

    public static final int SMALL_BYTES = 128;

    /** From this length, libc writes whole cache lines without first fetching them from the reader's CPU. */
    public static final int STREAMED_BYTES = 2 << 10;

    /** From this length, libc is faster than the JVM even within one CPU's caches. */
    public static final int BULK_BYTES = 27 << 10;
}
