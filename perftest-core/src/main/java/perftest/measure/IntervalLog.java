package perftest.measure;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts cumulative counts into intervals whose sum is the total. */
public final class IntervalLog {
    /** A last interval shorter than this fraction of the previous one is merged into it. */
    private static final int SHORT_INTERVAL_DIVISOR = 4;

    public final Samples samples;
    private final RateSeries rates = new RateSeries();
    private Interval total = Interval.EMPTY;
    private Interval last = Interval.EMPTY;

    public IntervalLog(int unitsPerNs) {
        samples = new Samples(unitsPerNs);
    }

    /** Ends the current interval, and returns it. {@code cumulative} has the samples of that interval only. */
    public Interval add(Interval cumulative) {
        closeInterval();
        last = advanceTo(cumulative);
        return last;
    }

    /** Ends the last interval, and returns it as it was before any merge. */
    public Interval end(Interval finalCounts) {
        Interval remainder = advanceTo(finalCounts);
        if (remainder.throughput().elapsedNs() >= last.throughput().elapsedNs() / SHORT_INTERVAL_DIVISOR) {
            closeInterval();
            last = remainder;
        } else {
            last = last.plus(remainder);
        }
        return remainder;
    }

    private Interval advanceTo(Interval cumulative) {
        Interval difference = cumulative.since(total);
        total = cumulative;
        samples.add(cumulative.samples());
        return difference;
    }

    /** Returns the time from the start to the end of the latest interval. */
    public long getElapsedNs() {
        return total.throughput().elapsedNs();
    }

    private void closeInterval() {
        if (last.throughput().elapsedNs() > 0) {
            rates.add(last);
        }
    }

    public RowValues getRowValues(FlowTraits flow, long bytesPerMessage) {
        return RowValues.of(flow, bytesPerMessage, 1, total.throughput(), last.throughput(), samples);
    }

    /** Call once, after the last interval. */
    public Measurement toMeasurement(
            TimingMode timing,
            long startEpochMs,
            DeliveryCounts delivery,
            PeerMetrics metrics,
            @Nullable DeviceStatistics device) {
        closeInterval();
        return new Measurement(
                timing,
                startEpochMs,
                total.throughput(),
                last.throughput(),
                samples,
                delivery,
                metrics,
                rates,
                Optional.ofNullable(device));
    }
}
