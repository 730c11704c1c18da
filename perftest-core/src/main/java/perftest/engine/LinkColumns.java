package perftest.engine;

import java.util.EnumMap;
import java.util.Map;
import perftest.measure.Interval;
import perftest.measure.Measurement;
import perftest.measure.Metric;
import perftest.measure.MetricUnit;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.plan.FlowPlan;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.TrafficPattern;
import perftest.text.Units;

/** The columns that come from the sockets and the hosts, and not from the measured loop. */
public final class LinkColumns {
    /** The kernel counts CPU time in ticks of 10 ms. */
    private static final long MIN_CPU_SPAN_NS = 100 * Units.MILLISECOND_NS;

    private final Map<Column, Number> columns = new EnumMap<>(Column.class);

    private LinkColumns() {}

    /** @param unitsPerNs the unit of the interval's samples */
    public static Result.Period createPeriod(
            FlowPlan flow, long bytesPerMessage, int unitsPerNs, long endNs, Interval interval) {
        LinkColumns of = new LinkColumns();
        double rate = interval.throughput().getRatePerSecond() * flow.messagesPerIteration();
        of.put(Column.RATE_MSG_S, rate);
        of.put(
                Column.BANDWIDTH_MBIT_S,
                interval.throughput().getBytesPerSecond(bytesPerMessage)
                        * flow.messagesPerIteration()
                        * Byte.SIZE
                        / 1e6);
        of.put(Column.RETRANSMITS, (double) interval.sender().get(Metric.RETRANSMITS));
        of.putSender(flow, interval.sender());
        of.put(Column.P50_US, interval.samples().getPercentileUs(50, unitsPerNs));
        of.put(Column.P99_US, interval.samples().getPercentileUs(99, unitsPerNs));
        of.put(Column.MAX_US, interval.samples().getMaxUs(unitsPerNs));
        if (flow.isLossy()) {
            of.columns.put(Column.LOST, interval.throughput().lostCount());
        }
        return new Result.Period(endNs / 1e9, of.columns);
    }

    public static Map<Column, Number> of(FlowPlan flow, Measurement total) {
        LinkColumns of = new LinkColumns();
        PeerMetrics cost = total.metrics();
        of.putSender(flow, cost.of(flow.getSender()));
        of.putCpu(Column.CLIENT_CPU_PERCENT, cost.client());
        of.putCpu(Column.SERVER_CPU_PERCENT, cost.server());
        of.put(
                Column.JITTER_US,
                cost.of(flow.getSender().peer())
                        .getMean(Metric.JITTER_NS, Metric.JITTER_SAMPLES, MetricUnit.MICROSECONDS));
        of.put(Column.RECEIVER_DROPS, getReceiverDrops(flow, total));
        return of.columns;
    }

    /** Not a number where the socket does not say. Its count also has the few questions that steer the test. */
    public static double getReceiverDrops(FlowPlan flow, Measurement total) {
        double drops = getDropCount(total.metrics().of(flow.getSender().peer()))
                + (flow.pattern() == TrafficPattern.STREAM
                        ? 0
                        : getDropCount(total.metrics().of(flow.getSender())));
        return Math.min(
                drops, (double) (total.delivery().sent() - total.delivery().received()));
    }

    /** What one end's sockets had no room for. Datagrams that arrive joined are dropped together, and counted once. */
    static double getDropCount(Metrics end) {
        long drops = end.has(Metric.HOST_BUFFER_DROPS)
                ? Math.min(end.get(Metric.SOCKET_DROPS), end.get(Metric.HOST_BUFFER_DROPS))
                : end.get(Metric.SOCKET_DROPS);
        return drops >= 0 ? drops * end.getRatio(Metric.DATAGRAMS_RECEIVED, Metric.RECEIVES) : Double.NaN;
    }

    private void putSender(FlowPlan flow, Metrics sender) {
        if (flow.isMultiplexed()) {
            // Only one connection per thread is sampled, for the bottleneck rules.
            return;
        }
        put(Column.TCP_RTT_US, sender.getMean(Metric.RTT_US, Metric.SAMPLES, MetricUnit.MICROSECONDS));
        put(Column.TCP_MIN_RTT_US, sender.get(Metric.MIN_RTT_US, MetricUnit.MICROSECONDS));
        put(Column.CWND_BYTES, sender.getMean(Metric.CWND_BYTES) * flow.threads());
        put(Column.RETRANSMIT_PERCENT, 100 * sender.getRatio(Metric.RETRANSMITTED_BYTES, Metric.SENT_BYTES));
        put(Column.PATH_MTU, sender.get(Metric.PATH_MTU, MetricUnit.BYTES));
    }

    private void putCpu(Column column, Metrics end) {
        if (end.get(Metric.HOST_CLOCK_NS) >= MIN_CPU_SPAN_NS) {
            put(column, 100 * end.getRatio(Metric.HOST_BUSY_NS, Metric.HOST_CLOCK_NS));
        }
    }

    private void put(Column column, double value) {
        if (value >= 0 && column.kind() == Column.Kind.COUNT) {
            columns.put(column, Math.round(value));
        } else if (value >= 0) {
            columns.put(column, value);
        }
    }
}
