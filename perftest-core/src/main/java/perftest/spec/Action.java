package perftest.spec;

/** What one iteration does. */
public enum Action {
    TAG("tag match"),
    TAG_SYNC("synchronous tag match"),
    ACTIVE_MESSAGE("active message"),
    BYTES("byte stream"),
    PUT("put"),
    GET("get"),
    ADD("atomic add"),
    FETCH_ADD("atomic fetch-and-add"),
    SWAP("atomic swap"),
    COMPARE_SWAP("atomic compare-and-swap"),
    CONNECT("a new connection each time"),
    DEVICE_COPY("device copy");

    private final String description;

    Action(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    public boolean isAtomic() {
        return this == ADD || (fetches() && this != GET);
    }

    public boolean isOneSided() {
        return this == PUT || this == GET || isAtomic();
    }

    /** Whether the operation returns a value to the initiator. */
    public boolean fetches() {
        return this == GET || this == FETCH_ADD || this == SWAP || this == COMPARE_SWAP;
    }
}
