package perftest.measure;

/** The unit of a {@link Metric}. */
public enum MetricUnit {
    /** A flag or an identifier. */
    NONE(0),
    COUNT(0),
    BYTES(0),
    PERCENT(0),
    NANOSECONDS(1),
    MICROSECONDS(1e3),
    MILLISECONDS(1e6);

    /** The length of a time unit in nanoseconds; 0 for the other units. */
    private final double durationNs;

    MetricUnit(double durationNs) {
        this.durationNs = durationNs;
    }

    /** @throws IllegalArgumentException if the units differ and one of them is not a time unit */
    double convert(double value, MetricUnit target) {
        if (this == target) {
            return value;
        } else if (durationNs == 0 || target.durationNs == 0) {
            throw new IllegalArgumentException("cannot convert " + this + " to " + target);
        }
        // The factor is an integer in both branches, so the result is rounded only once.
        return durationNs > target.durationNs
                ? value * (durationNs / target.durationNs)
                : value / (target.durationNs / durationNs);
    }
}
