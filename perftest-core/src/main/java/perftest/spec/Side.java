package perftest.spec;

/** The two ends of a session. The client opens every connection and receives the results. */
public enum Side {
    CLIENT,
    SERVER;

    public Side peer() {
        return this == CLIENT ? SERVER : CLIENT;
    }
}
