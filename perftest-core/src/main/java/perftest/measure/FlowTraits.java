package perftest.measure;

/** The properties of a flow that convert raw counts into reported values. */
public interface FlowTraits {

    int threads();

    int messagesPerIteration();

    /** The payload bytes that one message contributes to bandwidth, apart from {@link Throughput#mixedBytes}. */
    long countedBytes();

    /** The rank, from 0 to 100, of the reported latency percentile. */
    double percentileRank();
}
