package perftest.measure;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;

/**
 * Encodes a histogram as text with a checksum, for reports to the peer during a test. HdrHistogram's own codec
 * allocates 256 KiB per call, which would trigger garbage collection.
 */
public final class HistogramCodec {
    private HistogramCodec() {}

    public static String encode(SparseHistogram histogram) {
        byte[] buckets = histogram.toBytes();
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + buckets.length);
        return Base64.getEncoder()
                .encodeToString(
                        bytes.putInt(computeChecksum(buckets)).put(buckets).array());
    }

    /** @throws RuntimeException if {@code text} is not a valid encoding */
    public static SparseHistogram decode(String text) {
        byte[] bytes = Base64.getDecoder().decode(text);
        byte[] buckets = Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length);
        if (ByteBuffer.wrap(bytes).getInt() != computeChecksum(buckets)) {
            throw new IllegalArgumentException("invalid histogram encoding: checksum mismatch");
        }
        return SparseHistogram.fromBytes(buckets);
    }

    private static int computeChecksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }
}
