package perftest.engine;

import perftest.measure.DeliveryCounts;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.spec.Failure;
import perftest.spec.TrafficPattern;
import perftest.text.Units;
import perftest.transport.Link;
import perftest.transport.MessageHeader;
import perftest.transport.WaitContext;
import perftest.workload.MessageKinds;

/**
 * The initiator's queries to the responder on one worker. They are ordered with the data, and several may be in flight.
 * Over datagrams, an awaited query is retransmitted.
 */
final class ResponderQueries {
    private static final int COUNTERS = Metric.values().length;
    private static final long MIN_RETRY_NS = 200_000;
    private static final long MAX_RETRY_NS = 200 * Units.MILLISECOND_NS;

    final Worker worker;

    /** Whether payload flows to this end, whose clock is then the receiver's. */
    private final boolean receivesPayload;

    private final boolean timesRoundTrips;
    private long lastQueryId;
    private long lastReplyId;
    private int lastKind;
    private long sentAtLastQuery;
    private long received;
    private long reordered;
    private long duplicated;
    private long receivedMixedBytes;
    private long countTimeNs;
    private Metrics metrics = Metrics.NONE;
    private long minRoundTripNs = Units.UNLIMITED;
    private long lastRoundTripNs;

    ResponderQueries(Worker.Assignment assignment) {
        worker = new Worker(assignment, this::handleReply);
        receivesPayload = worker.flow.pattern() == TrafficPattern.STREAM
                && worker.flow.action().fetches();
        timesRoundTrips = worker.flow.transport().isNetwork();
    }

    /** Waits until the responder has received everything sent so far, and returns its counts since the test began. */
    DeliveryCounts synchronizeCounts() {
        sendAndAwait(MessageKinds.SYNC);
        return new DeliveryCounts(
                sentAtLastQuery, received, reordered, duplicated, worker.loop.getSentMixedBytes(), receivedMixedBytes);
    }

    /** Does not wait for the reply. */
    void send(int kind) {
        lastKind = kind;
        sentAtLastQuery = worker.loop.getSentCount();
        lastQueryId++;
        if (kind == MessageKinds.OPEN_TRIAL) {
            worker.loop.restartSizes(sentAtLastQuery);
        }
        writeQuery();
    }

    void sendAndAwait(int kind) {
        long queryTimeNs = timesRoundTrips ? worker.meter.readClock() : 0;
        send(kind);
        if (worker.flow.isLossy()) {
            retransmitUntilReply(queryTimeNs);
        }
        while (lastReplyId < lastQueryId) {
            worker.loop.await();
        }
        if (timesRoundTrips) {
            lastRoundTripNs = worker.meter.readClock() - queryTimeNs;
            minRoundTripNs = Math.min(minRoundTripNs, lastRoundTripNs);
        }
    }

    /** Reads the replies that have arrived. If they are interleaved with payload, the loop reads them instead. */
    void pollReplies() {
        while (lastReplyId < lastQueryId && (!receivesPayload || worker.route.mapped()) && worker.loop.pollMessage()) {}
    }

    long getSentAtLastQuery() {
        return sentAtLastQuery;
    }

    long getReceivedCount() {
        return received;
    }

    /** Returns the time of the latest count, on the clock of the end that receives the payload. */
    long getCountTimeNs() {
        return countTimeNs;
    }

    /** Returns the responder's latest probe reading. */
    Metrics getMetrics() {
        return metrics;
    }

    /** Returns 0 unless the transport is a network. */
    long getMinRoundTripNs() {
        return minRoundTripNs == Units.UNLIMITED ? 0 : minRoundTripNs;
    }

    /** Includes the queueing delay that a load causes. */
    long getLastRoundTripNs() {
        return lastRoundTripNs;
    }

    private void writeQuery() {
        worker.beginControlMessage(lastKind, lastQueryId, 1);
        worker.link.writeLong(sentAtLastQuery);
        worker.link.flush();
    }

    /** The query that stops a stream's clock follows a burst and is the most likely to be lost, so retries start early. */
    private void retransmitUntilReply(long queryTimeNs) {
        long waitedNs = 0;
        long retryAtNs = Math.max(MIN_RETRY_NS, Math.min(MAX_RETRY_NS / 10, 2 * minRoundTripNs));
        for (long spins = 0; lastReplyId < lastQueryId; spins++) {
            if (waitedNs >= retryAtNs) {
                retryAtNs = waitedNs + Math.min(MAX_RETRY_NS, waitedNs);
                writeQuery();
            }
            if (!worker.loop.pollMessage()) {
                worker.link.idle(
                        spins, (int) Math.min(WaitContext.SLEEP_MS, (retryAtNs - waitedNs) / Units.MILLISECOND_NS));
            }
            waitedNs = worker.meter.readClock() - queryTimeNs;
        }
    }

    private void handleReply(long header) {
        Link link = worker.link;
        // A tag holds the low bits of the query ID.
        long queryId = lastQueryId - ((lastQueryId - MessageHeader.tag(header)) & MessageHeader.TAG_MASK);
        boolean hasCounters = MessageHeader.kind(header) == MessageKinds.COUNTERS;
        if (!hasCounters && MessageHeader.kind(header) != MessageKinds.CONFIRM) {
            throw MessageHeader.newInvalidMessageFailure(header);
        }
        Worker.checkWordCount(header, MessageKinds.COUNT_WORDS + (hasCounters ? COUNTERS : 0));
        // Only datagrams are retransmitted, and their link discards the unread rest of one.
        if (queryId <= lastReplyId) {
            return;
        }
        lastReplyId = queryId;
        long peerNs = link.readLong();
        countTimeNs = receivesPayload ? worker.meter.readClock() : peerNs;
        received = link.readLong();
        reordered = link.readLong();
        duplicated = link.readLong();
        receivedMixedBytes = link.readLong();
        if (received > worker.loop.getSentCount() || reordered < 0 || duplicated < 0 || receivedMixedBytes < 0) {
            throw new Failure("invalid responder counts: sent=" + worker.loop.getSentCount() + ", received=" + received
                    + ", reordered=" + reordered + ", duplicated=" + duplicated + ", mixedBytes=" + receivedMixedBytes);
        }
        if (hasCounters) {
            metrics = Metrics.of(metric -> link.readLong());
        }
    }
}
