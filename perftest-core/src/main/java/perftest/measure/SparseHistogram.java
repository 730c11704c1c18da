package perftest.measure;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/**
 * An immutable copy of a histogram's non-empty buckets, at about 3 bytes each. A {@link Histogram} takes over 160 KiB,
 * which is too much to keep for each interval.
 */
public final class SparseHistogram {
    public static final SparseHistogram EMPTY = new SparseHistogram(new byte[0], 0);
    /** The highest value to which a {@link Histogram} can resize. */
    private static final long MAX_VALUE = Long.MAX_VALUE / 2;

    private static final int VARINT_BITS = 7;
    private static final int VARINT_MASK = (1 << VARINT_BITS) - 1;

    /** For each bucket in ascending order, two LEB128 numbers: the increase of its highest value, and its count. */
    private final byte[] buckets;

    private final long totalCount;

    /** Receives a bucket's highest value and its count. */
    interface BucketConsumer {
        void accept(long value, long count);
    }

    /** Collects buckets in ascending order of value. */
    static final class Builder {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private long previousValue;
        private long totalCount;

        void addBucket(long value, long count) {
            if (value < previousValue || value > MAX_VALUE) {
                throw new IllegalArgumentException(
                        "invalid histogram bucket: value=" + value + ", previous=" + previousValue);
            }
            writeVarint(value - previousValue);
            writeVarint(count);
            previousValue = value;
            totalCount = Math.addExact(totalCount, count);
        }

        private void writeVarint(long number) {
            long remaining = number;
            for (; (remaining & ~VARINT_MASK) != 0; remaining >>>= VARINT_BITS) {
                bytes.write((int) remaining | ~VARINT_MASK);
            }
            bytes.write((int) remaining);
        }

        SparseHistogram build() {
            return new SparseHistogram(bytes.toByteArray(), totalCount);
        }
    }

    /** Starts at the first bucket. After the last one, {@code count} is 0 and {@code value} exceeds every bucket's. */
    private final class Cursor {
        long value;
        long count;
        private int offset;

        Cursor() {
            advance();
        }

        void advance() {
            boolean isAtEnd = offset == buckets.length;
            value = isAtEnd ? Long.MAX_VALUE : value + readVarint();
            count = isAtEnd ? 0 : readVarint();
        }

        private long readVarint() {
            long number = 0;
            for (int shift = 0; ; shift += VARINT_BITS) {
                byte next = buckets[offset++];
                number |= (long) (next & VARINT_MASK) << shift;
                if (next >= 0) {
                    return number;
                }
            }
        }
    }

    private SparseHistogram(byte[] buckets, long totalCount) {
        this.buckets = buckets;
        this.totalCount = totalCount;
    }

    public static SparseHistogram copyOf(Histogram histogram) {
        Builder builder = new Builder();
        for (HistogramIterationValue bucket : histogram.recordedValues()) {
            builder.addBucket(bucket.getValueIteratedTo(), bucket.getCountAtValueIteratedTo());
        }
        return builder.build();
    }

    /** Validates and decodes the result of {@link #toBytes}. */
    public static SparseHistogram fromBytes(byte[] bytes) {
        Builder builder = new Builder();
        new SparseHistogram(bytes, 0).forEachBucket(builder::addBucket);
        return builder.build();
    }

    public byte[] toBytes() {
        return buckets.clone();
    }

    public long getTotalCount() {
        return totalCount;
    }

    public SparseHistogram plus(SparseHistogram other) {
        if (totalCount == 0 || other.totalCount == 0) {
            return totalCount == 0 ? other : this;
        }
        Builder sum = new Builder();
        Cursor left = new Cursor();
        Cursor right = other.new Cursor();
        while (left.count > 0 || right.count > 0) {
            long value = Math.min(left.value, right.value);
            sum.addBucket(value, takeCount(left, value) + takeCount(right, value));
        }
        return sum.build();
    }

    private static long takeCount(Cursor cursor, long value) {
        if (cursor.value != value) {
            return 0;
        }
        long count = cursor.count;
        cursor.advance();
        return count;
    }

    /** Returns the same value as {@link Histogram#getValueAtPercentile}. Requires a sample, and a positive {@code rank}. */
    long getValueAtPercentile(double rank) {
        long remainingCount = Math.max(1, (long) Math.ceil(Math.nextDown(rank) * totalCount / 100));
        Cursor bucket = new Cursor();
        for (; bucket.count < remainingCount; bucket.advance()) {
            remainingCount -= bucket.count;
        }
        return bucket.value;
    }

    /** Adds each bucket's median to {@code target}, limited to {@code maxValue} and rounded to nanoseconds. */
    public void recordNanos(Histogram target, int unitsPerNs, long maxValue) {
        forEachBucket((value, count) -> target.recordValueWithCount(
                Math.round((double) Math.min(maxValue, target.medianEquivalentValue(value)) / unitsPerNs), count));
    }

    void forEachBucket(BucketConsumer consumer) {
        for (Cursor bucket = new Cursor(); bucket.count > 0; bucket.advance()) {
            consumer.accept(bucket.value, bucket.count);
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SparseHistogram histogram && Arrays.equals(buckets, histogram.buckets);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(buckets);
    }
}
