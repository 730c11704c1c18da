package perftest.engine;

import java.util.List;
import perftest.measure.DeliveryCounts;
import perftest.measure.Interval;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.measure.Throughput;
import perftest.plan.FlowPlan;
import perftest.spec.TrafficPattern;

/**
 * The result of one worker, or of all, from the start of a round to its last confirmation, on the initiator's clock.
 *
 * @param counts has no elapsed time
 */
record RoundResult(
        long startNs,
        long lastSendNs,
        long endNs,
        Throughput counts,
        DeliveryCounts delivery,
        PeerMetrics metrics,
        int burstCount) {
    static RoundResult merge(List<RoundResult> workers) {
        return workers.stream()
                .reduce((left, right) -> new RoundResult(
                        Math.min(left.startNs, right.startNs),
                        Math.max(left.lastSendNs, right.lastSendNs),
                        Math.max(left.endNs, right.endNs),
                        left.counts.plusConcurrent(right.counts),
                        left.delivery.plus(right.delivery),
                        left.metrics.plus(right.metrics),
                        left.burstCount + right.burstCount))
                .orElseThrow();
    }

    /** Returns the counts of all workers, timed to completion, and the sender's metrics. */
    Interval toInterval(FlowPlan flow, Round round, long roundTripNs) {
        long elapsedNs = getElapsedNs(flow, round, roundTripNs);
        return new Interval(
                flow.pattern() == TrafficPattern.STREAM
                        ? new Throughput(counts.iterations(), elapsedNs, (double) elapsedNs * flow.threads())
                                .withMixedBytes(counts.mixedBytes())
                        : counts.withElapsedNs(elapsedNs),
                metrics.of(flow.getSender()));
    }

    /**
     * A sender that waits for nothing is timed by the longer of its sending and the delivery, so that the path's delay
     * does not lower its rate. A confirmation of datagrams can be lost, so their receiver times the delivery.
     */
    private long getElapsedNs(FlowPlan flow, Round round, long roundTripNs) {
        long sendingNs = lastSendNs - startNs;
        Metrics responder = metrics.of(flow.initiator().peer());
        if (responder.has(Metric.DELAY_GROWTH_NS)) {
            return sendingNs + responder.get(Metric.DELAY_GROWTH_NS);
        } else if (responder.has(Metric.ARRIVALS_NS) && sendingNs >= roundTripNs) {
            return Math.max(sendingNs, responder.get(Metric.ARRIVALS_NS));
        }
        long firstSendNs = (long) (round.periodNs() / flow.threads());
        return flow.isPaced() ? Math.max(sendingNs, endNs - startNs - firstSendNs - roundTripNs) : endNs - startNs;
    }
}
