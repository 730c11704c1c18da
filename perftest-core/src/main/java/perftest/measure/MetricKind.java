package perftest.measure;

/** Determines how two readings of a {@link Metric} give its value for the period between them. */
enum MetricKind {
    /** A cumulative total. The period's value is the difference. */
    COUNTER,
    /** An instantaneous value. The period's value is the later reading. */
    GAUGE,
    /** A gauge that {@link SamplingProbe} sums. The difference over that of {@link Metric#SAMPLES} is its mean. */
    SAMPLED_GAUGE;

    /** Returns the value for the period, or {@link Metrics#ABSENT} if a reading that it requires is absent. */
    long computePeriodValue(long startValue, long endValue) {
        return switch (this) {
            case GAUGE -> endValue;
            case COUNTER, SAMPLED_GAUGE -> startValue < 0 || endValue < 0 ? Metrics.ABSENT : endValue - startValue;
        };
    }
}
