package perftest.spec;

/** The two ends of a flow, independent of which one connected. The initiator starts each iteration and measures. */
public enum Role {
    INITIATOR,
    RESPONDER;

    public Role peer() {
        return this == INITIATOR ? RESPONDER : INITIATOR;
    }
}
