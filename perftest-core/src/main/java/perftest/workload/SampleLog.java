package perftest.workload;

import java.nio.ByteBuffer;
import org.agrona.UnsafeApi;
import perftest.measure.SampleChunk;
import perftest.platform.linux.NativeMemory;

/**
 * One thread's individual latency samples, in native memory of a fixed size. It holds the samples of a retained round,
 * followed by those of the running one. Other threads may call it between rounds.
 */
public final class SampleLog implements AutoCloseable {
    private final NativeMemory memory;
    private final long address;
    private final int capacity;
    private final int unitsPerNs;

    private int nextIndex;
    private long roundStartNs;
    private int retainedCount;
    private long retainedStartNs;
    private int readIndex;

    /** Writes every page, since a page fault would add to a latency. */
    public SampleLog(int capacity, int unitsPerNs) {
        this.capacity = capacity;
        this.unitsPerNs = unitsPerNs;
        memory = NativeMemory.allocateZeroed((capacity + 1L) * SampleChunk.SAMPLE_BYTES);
        address = memory.address();
    }

    /** A full log overwrites a spare slot. A branch would make the JIT recompile the loop when it is first taken. */
    void append(long startNs, long latencyUnits) {
        long slot = getSlotAddress(nextIndex);
        UnsafeApi.putLong(slot, startNs);
        UnsafeApi.putLong(slot + Long.BYTES, latencyUnits);
        nextIndex = Math.min(nextIndex + 1, capacity);
    }

    private long getSlotAddress(int index) {
        return address + (long) index * SampleChunk.SAMPLE_BYTES;
    }

    /** Discards the samples that are not retained. */
    public void startRound(long startNs) {
        nextIndex = retainedCount;
        roundStartNs = startNs;
    }

    /** Replaces the retained samples with those of the round that has just ended. */
    public void retainRound() {
        int count = nextIndex - retainedCount;
        if (retainedCount > 0) {
            UnsafeApi.copyMemory(getSlotAddress(retainedCount), address, (long) count * SampleChunk.SAMPLE_BYTES);
        }
        retainedCount = count;
        nextIndex = count;
        retainedStartNs = roundStartNs;
        readIndex = 0;
    }

    public void discardRetained() {
        retainedCount = 0;
        readIndex = 0;
    }

    public long getRetainedStartNs() {
        return retainedStartNs;
    }

    /** Returns up to {@code maxCount} unread retained samples as {@link SampleChunk#values}, timed from {@code originNs}. */
    public ByteBuffer readRetained(int maxCount, long originNs) {
        int count = Math.min(maxCount, retainedCount - readIndex);
        ByteBuffer values = ByteBuffer.allocate(count * SampleChunk.SAMPLE_BYTES);
        while (values.hasRemaining()) {
            long slot = getSlotAddress(readIndex++);
            values.putLong(UnsafeApi.getLong(slot) - originNs);
            values.putLong((UnsafeApi.getLong(slot + Long.BYTES) + unitsPerNs / 2) / unitsPerNs);
        }
        return values.flip();
    }

    @Override
    public void close() {
        memory.close();
    }
}
