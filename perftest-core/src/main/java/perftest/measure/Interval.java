package perftest.measure;

/** A period of a trial, with the sender's link metrics and the latency samples of that period. */
public record Interval(Throughput throughput, Metrics sender, IntervalSamples samples) {
    public static final Interval EMPTY = new Interval(Throughput.EMPTY, Metrics.NONE);

    public Interval(Throughput throughput, Metrics sender) {
        this(throughput, sender, IntervalSamples.NONE);
    }

    public Interval plus(Interval later) {
        return new Interval(throughput.plus(later.throughput), sender.plus(later.sender), samples.plus(later.samples));
    }

    /**
     * Returns the difference from {@code earlier}, which must have the same start time. Samples are never cumulative, so
     * the result has this interval's.
     */
    public Interval since(Interval earlier) {
        return earlier.equals(EMPTY)
                ? this
                : new Interval(throughput.since(earlier.throughput), sender.since(earlier.sender), samples);
    }

    public Interval withSamples(IntervalSamples completed) {
        return new Interval(throughput, sender, completed);
    }
}
