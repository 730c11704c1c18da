package perftest.measure;

/**
 * The latency samples that completed in one interval, in the units of their {@link Samples}.
 *
 * @param maxValue the exact maximum; in a stream, the longest whole window or the wait for the last confirmation
 * @param messagesPerSample the maximum number of messages that one sample averages
 */
public record IntervalSamples(SparseHistogram histogram, long maxValue, int messagesPerSample) {
    public static final IntervalSamples NONE = new IntervalSamples(SparseHistogram.EMPTY, 0, 0);

    public IntervalSamples plus(IntervalSamples other) {
        return new IntervalSamples(
                histogram.plus(other.histogram),
                Math.max(maxValue, other.maxValue),
                Math.max(messagesPerSample, other.messagesPerSample));
    }

    /** Returns NaN if there is no sample. */
    public double getPercentileUs(double rank, int unitsPerNs) {
        return histogram.getTotalCount() == 0
                ? Double.NaN
                : Math.min(histogram.getValueAtPercentile(rank), maxValue) / (1e3 * unitsPerNs);
    }

    /** Returns NaN if nothing was timed. */
    public double getMaxUs(int unitsPerNs) {
        return histogram.getTotalCount() == 0 && maxValue == 0 ? Double.NaN : maxValue / (1e3 * unitsPerNs);
    }
}
