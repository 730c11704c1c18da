package perftest.plan;

/** Which connections carry a flow's payload. Each thread also has one link, which carries its control messages. */
public sealed interface ConnectionMode {
    /** Returns the number of concurrent payload connections, over all threads. */
    int count();

    /** Each thread's link carries its payload. */
    record PerThread(int count) implements ConnectionMode {}

    /** {@code --connections}: each thread multiplexes its share of the connections. */
    record Multiplexed(int count) implements ConnectionMode {}

    /** {@code connect_lat}: each request opens a connection. */
    record PerRequest(int count) implements ConnectionMode {}
}
