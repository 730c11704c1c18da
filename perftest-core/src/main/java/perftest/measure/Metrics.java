package perftest.measure;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Readings, or their change over a measurement window. A metric that was not read is absent. */
public record Metrics(Map<Metric, Long> values) {
    public static final long ABSENT = -1;
    public static final Metrics NONE = new Metrics(Map.of());

    private static final Metric[] ALL = Metric.values();

    /** @param reader returns each metric's value, negative if absent; called in declaration order */
    public static Metrics of(ToLongFunction<Metric> reader) {
        Map<Metric, Long> values = new EnumMap<>(Metric.class);
        for (Metric metric : ALL) {
            long value = reader.applyAsLong(metric);
            if (value >= 0) {
                values.put(metric, value);
            }
        }
        return new Metrics(values);
    }

    public static Metrics readFrom(Probe probe) {
        Map<Metric, Long> readings = new EnumMap<>(Metric.class);
        probe.read(readings::put);
        return of(metric -> readings.getOrDefault(metric, ABSENT));
    }

    public boolean has(Metric metric) {
        return values.containsKey(metric);
    }

    public long get(Metric metric) {
        return values.getOrDefault(metric, ABSENT);
    }

    /** Returns the value converted to {@code unit}, or NaN if it is absent. */
    public double get(Metric metric, MetricUnit unit) {
        return metric.unit.convert(has(metric) ? get(metric) : Double.NaN, unit);
    }

    /** Returns NaN unless both are present and {@code divisor} is positive. */
    public double getRatio(Metric dividend, Metric divisor) {
        return has(dividend) && get(divisor) > 0 ? (double) get(dividend) / get(divisor) : Double.NaN;
    }

    /** Returns the mean of a sampled gauge. */
    public double getMean(Metric metric) {
        return getRatio(metric, Metric.SAMPLES);
    }

    /** Returns {@code sum} divided by {@code sampleCount}, converted to {@code unit}; NaN without a sample. */
    public double getMean(Metric sum, Metric sampleCount, MetricUnit unit) {
        return sum.unit.convert(getRatio(sum, sampleCount), unit);
    }

    /** Returns the values for the period from {@code before} to these readings. */
    public Metrics since(Metrics before) {
        return of(metric -> metric.kind.computePeriodValue(before.get(metric), get(metric)));
    }

    /** Merges threads or trials. Only one thread per flow reads process-wide counters, so they can be summed too. */
    public Metrics plus(Metrics other) {
        return of(metric -> metric.mergeRule.merge(get(metric), other.get(metric)));
    }
}
