package perftest.measure;

import java.nio.ByteBuffer;

/**
 * Consecutive latency samples of one thread.
 *
 * @param values from index 0 to its limit, two longs per sample: its start since the trial's, and its latency, in nanoseconds
 */
public record SampleChunk(int threadIndex, ByteBuffer values) {
    public static final int SAMPLE_BYTES = 2 * Long.BYTES;

    /** A chunk of this size fits a control message. */
    public static final int MAX_SAMPLES = 4096;

    /** The most chunks that one read returns: about 1 MiB for each round trip to a peer. */
    public static final int MAX_CHUNKS_PER_READ = 16;

    public SampleChunk {
        if (threadIndex < 0 || values.limit() % SAMPLE_BYTES != 0) {
            throw new IllegalArgumentException(
                    "invalid sample chunk: threadIndex=" + threadIndex + ", length=" + values.limit());
        }
    }
}
