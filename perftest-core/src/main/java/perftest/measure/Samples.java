package perftest.measure;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import perftest.spec.InputException;

/** The latency samples of a test, one per clock reading. */
public final class Samples {
    public static final int SIGNIFICANT_DIGITS = 3;

    private final Histogram histogram = new Histogram(SIGNIFICANT_DIGITS);
    private final int unitsPerNs;
    private long maxValue;
    private int messagesPerSample = 1;

    /**
     * A subset of one thread's samples.
     *
     * @param maxValue the exact maximum; in a stream, the longest whole window
     * @param messagesPerSample the maximum number of messages that one sample averages
     */
    public record Part(Histogram histogram, long maxValue, int messagesPerSample) {
        /** Returns a copy that remains valid when {@code histogram} is reused. */
        public IntervalSamples toSparse() {
            return new IntervalSamples(SparseHistogram.copyOf(histogram), maxValue, messagesPerSample);
        }
    }

    /** @param unitsPerNs above 1 if a sample is a fraction of a measured time, to avoid rounding it to nanoseconds */
    public Samples(int unitsPerNs) {
        this.unitsPerNs = unitsPerNs;
    }

    public void add(Part other) {
        histogram.add(other.histogram);
        maxValue = Math.max(maxValue, other.maxValue);
        messagesPerSample = Math.max(messagesPerSample, other.messagesPerSample);
    }

    public void add(IntervalSamples other) {
        other.histogram().forEachBucket(histogram::recordValueWithCount);
        maxValue = Math.max(maxValue, other.maxValue());
        messagesPerSample = Math.max(messagesPerSample, other.messagesPerSample());
    }

    public void add(Samples other) {
        add(other.asPart());
    }

    public Part asPart() {
        return new Part(histogram, maxValue, messagesPerSample);
    }

    public int getUnitsPerNs() {
        return unitsPerNs;
    }

    /** Returns NaN if there is no sample. */
    public double getPercentileUs(double rank) {
        if (getCount() == 0) {
            return Double.NaN;
        }
        long units = rank == 0 ? histogram.getMinValue() : histogram.getValueAtPercentile(rank);
        return (rank == 100 ? maxValue : Math.min(units, maxValue)) / (1e3 * unitsPerNs);
    }

    public long getCount() {
        return histogram.getTotalCount();
    }

    public int getMessagesPerSample() {
        return messagesPerSample;
    }

    /** Returns HdrHistogram's compressed encoding, in Base64. Saved histograms are in whole nanoseconds. */
    public String encode() {
        Histogram nanos = new Histogram(SIGNIFICANT_DIGITS);
        SparseHistogram.copyOf(histogram).recordNanos(nanos, unitsPerNs, maxValue);
        ByteBuffer buffer = ByteBuffer.allocate(nanos.getNeededByteBufferCapacity() + 1024);
        int length = nanos.encodeIntoCompressedByteBuffer(buffer);
        return Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), length));
    }

    public static Histogram decode(String encoded) {
        try {
            return Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(encoded)), 0);
        } catch (DataFormatException | RuntimeException e) {
            // The library constructs the histogram by reflection, which wraps every error.
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof OutOfMemoryError error) {
                    throw error;
                }
            }
            throw new InputException("invalid histogram: expected HdrHistogram's compressed encoding in Base64");
        }
    }
}
