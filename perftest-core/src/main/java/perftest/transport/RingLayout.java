package perftest.transport;

import org.agrona.BitUtil;
import perftest.platform.linux.NativeMemory;

/**
 * The memory layout of one direction of a connection: control words on separate cache lines, the slots, the ring, and the
 * writer's shared message buffer, if any.
 *
 * Each record has a slot of one cache line. The slot's first word, written last, holds the record's sequence number and length. A
 * short record follows that word in the same cache line. A longer one is stored line-aligned in the ring, where a polling reader
 * causes no false sharing. A record may end with a reference: an offset and a length in the writer's send buffer.
 *
 * @param recordBytes the maximum length of a record
 * @param maxPendingRecords the maximum number of unconsumed records
 * @param inlines whether short records are stored in their slots
 * @param sendBufferBytes the size of the writer's send buffer if it is shared; otherwise 0
 */
public record RingLayout(
        long controlAddress,
        long ringBytes,
        long recordBytes,
        long maxPendingRecords,
        boolean inlines,
        long sendBuffer,
        long sendBufferBytes) {
    public static final int CACHE_LINE_BYTES = 64;
    public static final int WORD_BYTES = Long.BYTES;
    public static final int REFERENCE_BYTES = 2 * Long.BYTES;
    public static final long HAS_REFERENCE = 1L << 31;
    public static final long IS_INLINE = 1L << 30;

    /** The largest body that shares a cache line with its slot's word and its header. */
    public static final int INLINE_BYTES = CACHE_LINE_BYTES - WORD_BYTES - MessageHeader.BYTES;

    private static final int CONTROL_BYTES = 16 * CACHE_LINE_BYTES;
    private static final long MAX_SLOTS = 4096;

    /** Returns a power of two. The slots of the smallest ring share a page with the control words. */
    public static long getSlotCount(long ringBytes) {
        return Math.min(MAX_SLOTS, ringBytes / (2 * CACHE_LINE_BYTES));
    }

    /** Returns the page-aligned size, excluding the message buffer. */
    public static long getTotalBytes(long ringBytes) {
        return BitUtil.align(CONTROL_BYTES + getSlotCount(ringBytes) * CACHE_LINE_BYTES, NativeMemory.PAGE_BYTES)
                + ringBytes;
    }

    /** Returns the address of the count of consumed records. */
    public long consumedRecords() {
        return controlAddress;
    }

    /** Returns the address of the reader's byte position. */
    public long consumedBytes() {
        return controlAddress + Long.BYTES;
    }

    /** Returns the address of a futex word that is 1 while this ring's writer sleeps. */
    public long getSleepFlagAddress() {
        return controlAddress + 4 * CACHE_LINE_BYTES;
    }

    public long getSlotsAddress() {
        return controlAddress + CONTROL_BYTES;
    }

    public long getRingAddress() {
        return controlAddress + getTotalBytes(ringBytes) - ringBytes;
    }
}
