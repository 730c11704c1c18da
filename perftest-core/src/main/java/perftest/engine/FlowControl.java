package perftest.engine;

import perftest.measure.Metric;
import perftest.plan.FlowPlan;
import perftest.spec.TrafficPattern;
import perftest.text.Units;
import perftest.transport.MessageHeader;
import perftest.workload.Loop;
import perftest.workload.MessageKinds;

/**
 * Keeps a test that does not wait for each reply within its {@link BacklogLimit}. A stream gets the received count from
 * queries between its bursts, and a paced test from its replies.
 */
final class FlowControl {
    /** This many queries are in flight, so that capacity is released in small steps. */
    private static final int QUERIES_PER_LIMIT = 16;

    /** A burst of the whole limit would be confirmed only when the path is empty. */
    private static final int BURSTS_PER_LIMIT = 4;

    /** The JIT counts calls, so warm-up makes more. */
    private static final int WARM_UP_BURSTS_PER_LIMIT = 64;

    /** Smaller writes would each end in a partly filled packet, which costs a slow link several percent. */
    private static final long MIN_STEP_BYTES = 8 * Units.KIB;

    /** Covers a receiver that is preempted for a few time slices. */
    private static final long MIN_PACED_PERIOD_NS = 20 * Units.MILLISECOND_NS;

    private final ResponderQueries queries;
    private final Loop loop;
    private final BacklogLimit limit;

    /** False for datagrams, which a full queue drops, and for a ring or one local socket, which buffer little. */
    private final boolean enabled;

    private final boolean isStream;
    private final long minStep;

    /** A scheduled burst leaves whole, also while the previous one is unconfirmed. */
    private final long minLimit;

    private int burstsPerLimit = BURSTS_PER_LIMIT;
    private long confirmedCount;
    private double streamPeriodNs;

    FlowControl(ResponderQueries queries) {
        this.queries = queries;
        FlowPlan flow = queries.worker.flow;
        loop = queries.worker.loop;
        limit = new BacklogLimit(flow.sizes().getTypicalMessageBytes());

        minStep = Math.max(1, MIN_STEP_BYTES / (flow.sizes().getTypicalMessageBytes() + MessageHeader.BYTES));
        minLimit = 2L * flow.schedule().arrivals().messagesPerBurst() - 1;
        isStream = flow.pattern() == TrafficPattern.STREAM;
        enabled = flow.transport().hasCongestionControl()
                ? isStream || flow.isPaced()
                : isStream && (flow.isMultiplexed() || (flow.action().fetches() && !queries.worker.route.mapped()));
    }

    /** Call at the start of a round, just after a reply, with nothing in flight. */
    void restart(Round round) {
        burstsPerLimit = round.purpose() == Round.Purpose.JIT_WARM_UP ? WARM_UP_BURSTS_PER_LIMIT : BURSTS_PER_LIMIT;
        streamPeriodNs = isStream ? round.periodNs() : 0;
        confirmedCount = getConfirmedCount();
        limit.restart(confirmedCount, getConfirmedTimeNs(), round.durationNs(), queries.getMinRoundTripNs());
    }

    private long getConfirmedCount() {
        return isStream ? queries.getReceivedCount() : loop.getReceivedCount();
    }

    /** Returns the time of the confirmed count, on the clock of the end that counted. */
    private long getConfirmedTimeNs() {
        return isStream ? queries.getCountTimeNs() : queries.worker.meter.nowNs;
    }

    /** After an outage a paced stream's backlog arrives at once, far above its rate, so it holds only a few round trips. */
    private long getPacedLimit() {
        if (streamPeriodNs == 0) {
            return Units.UNLIMITED;
        }
        long roundTripNs =
                Math.max(queries.getMinRoundTripNs(), 1000 * queries.worker.linkState.getLatest(Metric.RTT_US));
        return limit.getMessagesAt(Math.max(MIN_PACED_PERIOD_NS, 2 * roundTripNs) / streamPeriodNs);
    }

    /** Waits until a burst may be sent, and returns its size, which is at most {@code requestedCount}. */
    long awaitCapacity(long requestedCount) {
        if (!enabled) {
            return requestedCount;
        }
        while (true) {
            queries.pollReplies();
            if (getConfirmedCount() != confirmedCount) {
                confirmedCount = getConfirmedCount();
                limit.confirm(confirmedCount, getConfirmedTimeNs());
            }
            long maxCount = Math.max(minLimit, Math.min(limit.getMaxMessages(), getPacedLimit()));
            long step = Math.max(minStep, maxCount / QUERIES_PER_LIMIT);
            if (isStream && loop.getSentCount() - queries.getSentAtLastQuery() >= step) {
                queries.send(MessageKinds.SYNC);
            }
            long capacity = maxCount - (loop.getSentCount() - confirmedCount);
            long burst = Math.min(requestedCount, Math.max(1, maxCount / burstsPerLimit));
            if (capacity >= Math.min(burst, step)) {
                return Math.min(burst, capacity);
            }
            loop.await();
        }
    }
}
