package perftest.workload;

import perftest.measure.Probe;
import perftest.transport.Link;

/** The measured code of one thread. It is called in short bursts, so that it runs as an ordinary compiled method. */
public interface Loop extends AutoCloseable {
    /** Starts up to {@code count} iterations (initiator), or handles up to {@code count} messages (responder). */
    void run(int count);

    /** Returns the link, which the caller must close. */
    Link getLink();

    /** Handles one incoming message without blocking, and returns whether there was one. */
    boolean pollMessage();

    /** Waits for an incoming message and handles it. */
    void await();

    /** Starts a round. */
    default void start(DueTimes dueTimes) {}

    /** Initiator: waits until the connections other than the link are ready. */
    default void awaitConnections() {}

    /** Responder: receives on the other connections until {@code peerSentCount} messages have arrived. */
    default void catchUp(long peerSentCount) {}

    /** Returns a probe of the loop's own counters over a measurement window. */
    default Probe createProbe() {
        return sink -> {};
    }

    /** Returns the link's send counter plus the bytes sent on other connections. Any thread may call it. */
    default long getIoSentCount() {
        return getLink().getSentCount();
    }

    default long getIoReceivedCount() {
        return getLink().getReceivedCount();
    }

    /** Closes the connections other than the link. */
    @Override
    default void close() {}

    /** Waits for outstanding replies. */
    default void finish() {}

    /** Returns the number of messages sent since the test began. */
    long getSentCount();

    /** Returns the number of messages or replies received since the test began. */
    long getReceivedCount();

    /** Returns {@link #getReceivedCount} plus the fractions of partially received messages. Any thread may call it. */
    double getProgress();

    /** Returns the payload bytes that a size mix gave the messages of {@link #getSentCount}; 0 without a mix. */
    long getSentMixedBytes();

    /** The same for {@link #getProgress}. A reply of {@code --reply-size} counts its request's. Any thread may call it. */
    double getReceivedMixedBytes();

    /** Restarts the order of a size mix at message {@code number}, so that a trial does not depend on the warm-up. */
    void restartSizes(long number);

    /** Returns how many of the peer's {@code peerSentCount} messages have been delivered. */
    long getDeliveredCount(long peerSentCount);

    /** Returns the number of datagrams that arrived out of order. */
    long getReorderedCount();

    long getDuplicateCount();

    /** Returns the number of datagrams known to be lost since the test began. Any thread may call it. */
    long getLostCount();

    /** Discards future datagrams with a sequence number below {@code number}, which have timed out. */
    void expireBefore(long number);

    /** Verifies this end's memory after the last operation. */
    void verifyFinalState(long peerSentCount);
}
