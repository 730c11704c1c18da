package perftest.measure;

import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import perftest.text.Units;

/** Reads a probe periodically and sums its gauges, so that any two readings give their means in between. */
public final class SamplingProbe implements Probe {
    /** A reading takes about a microsecond, between two bursts. */
    private static final long PERIOD_NS = 50 * Units.MILLISECOND_NS;

    private static final Metric[] ALL = Metric.values();

    private final Probe probe;
    private final long[] values = new long[ALL.length];
    private final long[] latestValues = new long[ALL.length];
    private final ObjLongConsumer<Metric> recorder = this::recordValue;
    private long lastSampleNs;
    private long sampleCount;

    public SamplingProbe(Probe probe) {
        this.probe = probe;
        Arrays.fill(values, Metrics.ABSENT);
        Arrays.fill(latestValues, Metrics.ABSENT);
    }

    public void sampleIfDue(long nowNs) {
        if (sampleCount == 0 || nowNs - lastSampleNs >= PERIOD_NS) {
            lastSampleNs = nowNs;
            takeSample();
        }
    }

    /** Returns the value of the last reading. */
    public synchronized long getLatest(Metric metric) {
        return latestValues[metric.ordinal()];
    }

    private synchronized void takeSample() {
        probe.read(recorder);
        sampleCount++;
    }

    private void recordValue(Metric metric, long value) {
        latestValues[metric.ordinal()] = value;
        values[metric.ordinal()] = metric.kind == MetricKind.SAMPLED_GAUGE && value >= 0
                ? Math.max(0, values[metric.ordinal()]) + value
                : value;
    }

    @Override
    public synchronized void read(ObjLongConsumer<Metric> sink) {
        takeSample();
        values[Metric.SAMPLES.ordinal()] = sampleCount;
        for (Metric metric : ALL) {
            if (values[metric.ordinal()] >= 0) {
                sink.accept(metric, values[metric.ordinal()]);
            }
        }
    }
}
