package perftest.analysis;

import java.util.Optional;
import perftest.measure.Measurement;
import perftest.measure.Metric;
import perftest.plan.FlowPlan;
import perftest.spec.TrafficPattern;
import perftest.text.Names;

/**
 * The bottleneck of a socket stream.
 *
 * @param evidence a sentence with the values that show it, and the remedy
 */
public record Bottleneck(Cause cause, String evidence) {
    public enum Cause {
        PATH,
        LOSS,
        RECEIVE_WINDOW,
        SEND_BUFFER,
        RECEIVE_BUFFER,
        SENDER_CPU,
        RECEIVER_CPU,
        PACING;

        public String getKey() {
            return Names.of(this).replace('_', '-');
        }
    }

    /** Returns empty if no single bottleneck was identified. */
    static Optional<Bottleneck> of(FlowPlan flow, Measurement measurement, Conditions conditions) {
        boolean applies = flow.pattern() == TrafficPattern.STREAM
                && flow.transport().isSocket()
                && !flow.searchesRate()
                && measurement.metrics().of(flow.getSender()).has(Metric.WAITED_NS);
        return applies
                ? Optional.ofNullable(new BottleneckRules(flow, measurement, conditions).findBottleneck())
                : Optional.empty();
    }
}
