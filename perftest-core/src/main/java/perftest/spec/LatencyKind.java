package perftest.spec;

/** The quantity that a test's latency columns report. */
public enum LatencyKind {
    HALF_RTT,
    RTT,
    /** The sender's time per message of a stream, which is not a latency. */
    SEND_OVERHEAD,
    DEVICE
}
