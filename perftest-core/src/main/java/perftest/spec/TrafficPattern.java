package perftest.spec;

/** How the iterations of a test follow each other. */
public enum TrafficPattern {
    /** The ends alternate the same operation, with one message in flight. */
    PING_PONG,
    /** A request and its reply. */
    REQUEST,
    /** Continuous messages in one direction. */
    STREAM
}
