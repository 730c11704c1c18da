package perftest.transport;

/** The kinds of socket that the built-in transports open. */
public enum SocketType {
    TCP,
    UDP,
    UDS;

    public boolean isLossy() {
        return this == UDP;
    }

    public boolean isNetwork() {
        return this != UDS;
    }
}
