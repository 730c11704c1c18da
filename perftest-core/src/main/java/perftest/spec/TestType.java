package perftest.spec;

/** The test names of ucx_perftest, and {@code connect_lat} and {@code copy}: each is a pattern and an action. */
public enum TestType {
    TAG_LAT(TrafficPattern.PING_PONG, Action.TAG, Layer.PROTOCOL),
    TAG_BW(TrafficPattern.STREAM, Action.TAG, Layer.PROTOCOL, 32),
    TAG_SYNC_LAT(TrafficPattern.PING_PONG, Action.TAG_SYNC, Layer.PROTOCOL),
    TAG_SYNC_BW(TrafficPattern.STREAM, Action.TAG_SYNC, Layer.PROTOCOL, 32),
    AM_LAT(TrafficPattern.PING_PONG, Action.ACTIVE_MESSAGE, Layer.TRANSPORT),
    AM_BW(TrafficPattern.STREAM, Action.ACTIVE_MESSAGE, Layer.TRANSPORT, 32),
    UCP_AM_LAT(TrafficPattern.PING_PONG, Action.ACTIVE_MESSAGE, Layer.PROTOCOL),
    UCP_AM_BW(TrafficPattern.STREAM, Action.ACTIVE_MESSAGE, Layer.PROTOCOL, 32),
    STREAM_LAT(TrafficPattern.PING_PONG, Action.BYTES, Layer.PROTOCOL),
    STREAM_BW(TrafficPattern.STREAM, Action.BYTES, Layer.PROTOCOL, 32),
    PUT_LAT(TrafficPattern.PING_PONG, Action.PUT, Layer.TRANSPORT),
    PUT_BW(TrafficPattern.STREAM, Action.PUT, Layer.TRANSPORT, 32),
    UCP_PUT_LAT(TrafficPattern.PING_PONG, Action.PUT, Layer.PROTOCOL),
    UCP_PUT_BW(TrafficPattern.STREAM, Action.PUT, Layer.PROTOCOL, 32),
    GET(TrafficPattern.REQUEST, Action.GET, Layer.TRANSPORT),
    GET_BW(TrafficPattern.STREAM, Action.GET, Layer.TRANSPORT, 32),
    UCP_GET(TrafficPattern.REQUEST, Action.GET, Layer.PROTOCOL),
    ADD_LAT(TrafficPattern.PING_PONG, Action.ADD, Layer.TRANSPORT),
    ADD_MR(TrafficPattern.STREAM, Action.ADD, Layer.TRANSPORT),
    UCP_ADD(TrafficPattern.STREAM, Action.ADD, Layer.PROTOCOL),
    FADD(TrafficPattern.REQUEST, Action.FETCH_ADD, Layer.TRANSPORT),
    UCP_FADD(TrafficPattern.REQUEST, Action.FETCH_ADD, Layer.PROTOCOL),
    SWAP(TrafficPattern.REQUEST, Action.SWAP, Layer.TRANSPORT),
    UCP_SWAP(TrafficPattern.REQUEST, Action.SWAP, Layer.PROTOCOL),
    CSWAP(TrafficPattern.REQUEST, Action.COMPARE_SWAP, Layer.TRANSPORT),
    UCP_CSWAP(TrafficPattern.REQUEST, Action.COMPARE_SWAP, Layer.PROTOCOL),
    CONNECT_LAT(TrafficPattern.PING_PONG, Action.CONNECT, Layer.TRANSPORT),
    COPY(TrafficPattern.REQUEST, Action.DEVICE_COPY, Layer.TRANSPORT);

    private final TrafficPattern pattern;
    private final Action action;
    private final Layer layer;
    private final int defaultWindow;

    /** The UCX layer that runs the test: UCP or UCT. */
    private enum Layer {
        PROTOCOL,
        TRANSPORT
    }

    TestType(TrafficPattern pattern, Action action, Layer layer) {
        this(pattern, action, layer, 1);
    }

    TestType(TrafficPattern pattern, Action action, Layer layer, int defaultWindow) {
        this.layer = layer;
        this.defaultWindow = defaultWindow;
        this.pattern = pattern;
        this.action = action;
    }

    public TrafficPattern pattern() {
        return pattern;
    }

    public Action action() {
        return action;
    }

    public boolean isProtocolLayer() {
        return layer == Layer.PROTOCOL;
    }

    public int defaultWindow() {
        return defaultWindow;
    }
}
