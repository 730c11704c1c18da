package perftest.measure;

import java.util.Optional;
import perftest.spec.Side;

/**
 * The raw outcome of one trial, or of several merged trials.
 *
 * @param last the last report interval
 */
public record Measurement(
        TimingMode timing,
        long startEpochMs,
        Throughput total,
        Throughput last,
        Samples samples,
        DeliveryCounts delivery,
        PeerMetrics metrics,
        RateSeries rates,
        Optional<DeviceStatistics> device) {
    /** Merges this trial with a later one. Mutates this trial's samples and series, so use only the result. */
    public Measurement mergeWith(Measurement later) {
        samples.add(later.samples);
        later.rates.getSteps().forEach(rates::add);
        return new Measurement(
                later.timing,
                startEpochMs,
                total.plus(later.total),
                later.last,
                samples,
                delivery.plus(later.delivery),
                metrics.plus(later.metrics),
                rates,
                device.flatMap(earlier -> later.device.map(earlier::plus)));
    }

    /** Returns the time that an end's metrics cover, summed over its threads. */
    public double getThreadNs(FlowTraits flow, Side side) {
        Metrics endMetrics = metrics.of(side);
        return endMetrics.has(Metric.THREAD_NS)
                ? endMetrics.get(Metric.THREAD_NS)
                : (double) total.elapsedNs() * flow.threads();
    }

    /** Returns the iterations that an end's metrics cover, including traffic before and after a measurement window. */
    public double getMetricIterations(FlowTraits flow, Side side) {
        return timing == TimingMode.WINDOW
                ? total.getRatePerSecond() * getThreadNs(flow, side) / flow.threads() / 1e9
                : total.iterations();
    }

    /** Returns a copy with the shared-CPU flag cleared, for ends whose CPU numbers are not comparable. */
    public Measurement withoutSharedCpu() {
        return new Measurement(
                timing,
                startEpochMs,
                total,
                last,
                samples,
                delivery,
                new PeerMetrics(metrics.client(), metrics.server(), false),
                rates,
                device);
    }

    /** Returns the payload bytes per message. */
    public long getBytesPerMessage(FlowTraits flow) {
        return device.map(DeviceStatistics::bytesPerIteration).orElse(flow.countedBytes());
    }

    public RowValues getRowValues(FlowTraits flow) {
        return RowValues.of(flow, getBytesPerMessage(flow), flow.threads(), total, last, samples);
    }
}
