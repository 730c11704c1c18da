package perftest.transport.hot;

import static java.util.Objects.requireNonNull;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.hot.JitConstants;
import perftest.platform.linux.Futex;
import perftest.spec.Failure;
import perftest.transport.Medium;
import perftest.transport.RingLayout;
import perftest.transport.WaitContext;

/**
 * A link over two rings in shared memory, one each way. {@link RingLayout} describes a ring's records.
 *
 * <p>Each position is a record count and a line-aligned byte count. Neither wraps; a mask converts them to offsets.
 *
 * <pre>
 *   head cache   head (shared)     read position       tail
 *     |------------|------------------|----------------|--- open record ---|--- free ---|
 * </pre>
 */
public final class RingLink extends BufferedLink {
    private static final int POLLS_PER_CHECK = 512;
    private static final int BACKOFF_POLLS_PER_CHECK = 8;
    private static final int BACKOFF_PAUSES = 64;
    private static final int SLOT_BYTES = RingLayout.CACHE_LINE_BYTES - RingLayout.WORD_BYTES;

    private final RingLayout out;
    private final RingLayout in;
    private final long outSlots;
    private final long inSlots;
    private final long outSlotMask;
    private final long inSlotMask;
    private final long outRing;
    private final long inRing;
    private final long outMask;
    private final long inMask;
    private final long recordBytes;
    private final long leadRecords;
    private final long inlineBytes;
    private final long headUpdateRecords;
    private final int pauseCount;
    private final @Nullable Futex futex;

    private long tailRecords;
    private long tailPosition;

    /** The reader's position as last read. Rereading it costs a cache miss, so that happens only when the ring is full. */
    private long headCacheRecords;

    private long headCachePosition;

    /** The start address of the open record. */
    private long recordAddress;

    /** {@link RingLayout#IS_INLINE} if the open record is stored in its slot; otherwise 0. */
    private long inline;

    /** Whether the data written since the last flush has exceeded one record. */
    private boolean overflowed;

    /** The peer may read the send buffer until it has consumed this many records. */
    private long zeroCopyRecords;

    /** The head position that a sleeping writer waits for. */
    private long awaitedRecords;

    private long awaitedPosition;

    private long readRecords;

    private long readPosition;
    private long headRecords;
    private long headPosition;

    /** The address of the current record's reference until it is followed; otherwise 0. */
    private long reference;

    static BufferedLink create(Medium.Rings rings, WaitContext waitContext) {
        return new RingLink(
                rings.out(), rings.in(), rings.backsOff() && !waitContext.isCpuOversubscribed(), waitContext);
    }

    /** @param backsOff whether to pause a microsecond between polls, which reduces contention on the lines being written */
    private RingLink(RingLayout out, RingLayout in, boolean backsOff, WaitContext waitContext) {
        super(waitContext, backsOff ? BACKOFF_POLLS_PER_CHECK : POLLS_PER_CHECK);
        this.out = out;
        this.in = in;
        pauseCount = backsOff ? BACKOFF_PAUSES : 1;
        outSlots = out.getSlotsAddress();
        inSlots = in.getSlotsAddress();
        outSlotMask = RingLayout.getSlotCount(out.ringBytes()) - 1;
        inSlotMask = RingLayout.getSlotCount(in.ringBytes()) - 1;
        outRing = out.getRingAddress();
        inRing = in.getRingAddress();
        outMask = out.ringBytes() - 1;
        inMask = in.ringBytes() - 1;
        recordBytes = out.recordBytes();
        leadRecords = out.maxPendingRecords();
        inlineBytes = out.inlines() ? SLOT_BYTES : 0;
        headUpdateRecords = in.maxPendingRecords() / 4;
        futex = JitConstants.SLEEPS ? new Futex() : null;
        openRecord();
    }

    @Override
    public void sendZeroCopy(long address, long length) {
        if (length == 0) {
            return;
        }
        if (sendEnd - sendPosition < RingLayout.REFERENCE_BYTES) {
            makeRoom();
        }
        UnsafeApi.putLong(sendPosition, address - out.sendBuffer());
        UnsafeApi.putLong(sendPosition + Long.BYTES, length);
        sendPosition += RingLayout.REFERENCE_BYTES;
        publish(RingLayout.HAS_REFERENCE, true);
        zeroCopyRecords = tailRecords;
    }

    @Override
    public void flush() {
        if (sendPosition > recordAddress) {
            publish(0, true);
        }
    }

    @Override
    public void reclaimZeroCopyBuffers() {
        if (JitConstants.ZERO_COPY) {
            awaitHead(zeroCopyRecords, 0);
        }
    }

    @Override
    protected void makeRoom() {
        if (sendPosition > recordAddress) {
            publish(0, false);
        }
        if (sendEnd == sendPosition) {
            // Waiting for an eighth of the ring reduces contention on the reader's position.
            awaitHead(tailRecords - leadRecords + 1 + leadRecords / 8, tailPosition - (outMask + 1) / 8 * 7);
            openRecord();
        }
    }

    /** @param isComplete true if the writer ended the record; false if it ran out of space */
    private void publish(long flags, boolean isComplete) {
        long length = sendPosition - recordAddress;
        long record = tailRecords++;
        UnsafeApi.putLongRelease(null, getOutSlot(record), (long) toSequence(record) << 32 | flags | inline | length);
        wakePeer();
        tailPosition += inline == 0 ? alignToLine(length) : 0;
        // The next record's length is unknown, so assume that it equals this one's.
        inline = isComplete && !overflowed && length <= inlineBytes ? RingLayout.IS_INLINE : 0;
        overflowed = !isComplete;
        openRecord();
    }

    private void openRecord() {
        long capacity;
        if (inline != 0) {
            recordAddress = getOutSlot(tailRecords) + RingLayout.WORD_BYTES;
            capacity = SLOT_BYTES;
        } else {
            long offset = tailPosition & outMask;
            recordAddress = outRing + offset;
            capacity = Math.min(recordBytes, outMask + 1 - Math.max(offset, tailPosition - headCachePosition));
        }
        sendPosition = recordAddress;
        sendEnd = recordAddress + (tailRecords - headCacheRecords < leadRecords ? capacity : 0);
    }

    private void awaitHead(long records, long bytes) {
        awaitedRecords = records;
        awaitedPosition = bytes;
        for (long spins = 0; headCacheRecords < records || headCachePosition < bytes; spins++) {
            if (spins > 0) {
                if (receivePosition == receiveEnd && reference == 0) {
                    publishHead();
                }
                idleWhileBlocked(spins);
            }
            headCacheRecords = Math.min(tailRecords, UnsafeApi.getLongAcquire(null, out.consumedRecords()));
            headCachePosition = Math.min(tailPosition, UnsafeApi.getLongAcquire(null, out.consumedBytes()))
                    & -RingLayout.CACHE_LINE_BYTES;
        }
    }

    @Override
    protected boolean refill(int minBytes) {
        if (!JitConstants.ZERO_COPY || reference == 0) {
            long slot = getNextInSlot();
            long word = UnsafeApi.getLongAcquire(null, slot);

            boolean arrived = isNextRecord(word);
            if (!arrived
                    || readRecords - headRecords >= headUpdateRecords
                    || readPosition - headPosition > inMask >>> 2) {
                publishHead();
            }
            if (!arrived) {
                return false;
            }
            enterRecord(slot, word);
        }
        if (JitConstants.ZERO_COPY && reference != 0 && receivePosition == receiveEnd) {
            followReference();
        }
        return receiveEnd - receivePosition >= minBytes;
    }

    private void enterRecord(long slot, long word) {
        long length = word & (RingLayout.IS_INLINE - 1);
        long trailer =
                !JitConstants.ZERO_COPY || (word & RingLayout.HAS_REFERENCE) == 0 ? 0 : RingLayout.REFERENCE_BYTES;
        long start = slot + RingLayout.WORD_BYTES;
        long maxBytes = SLOT_BYTES;
        if ((word & RingLayout.IS_INLINE) == 0) {
            long offset = readPosition & inMask;
            start = inRing + offset;
            maxBytes = inMask + 1 - offset;
            readPosition += alignToLine(length);
        }
        if (length > maxBytes || length < trailer) {
            throw newInvalidRecordFailure(length, maxBytes);
        }
        readRecords++;
        receivePosition = start;
        receiveEnd = start + length - trailer;
        if (JitConstants.ZERO_COPY) {
            reference = trailer == 0 ? 0 : receiveEnd;
        }
    }

    private void followReference() {
        long offset = UnsafeApi.getLong(reference);
        long length = UnsafeApi.getLong(reference + Long.BYTES);
        if (offset < 0 || length < 0 || length > in.sendBufferBytes() - offset) {
            throw newInvalidReferenceFailure(offset, length);
        }
        reference = 0;
        receivePosition = in.sendBuffer() + offset;
        receiveEnd = receivePosition + length;
    }

    /** Publishes the read position to the writer. */
    private void publishHead() {
        if (headRecords != readRecords) {
            headRecords = readRecords;
            headPosition = readPosition;
            UnsafeApi.putLongRelease(null, in.consumedBytes(), readPosition);
            UnsafeApi.putLongRelease(null, in.consumedRecords(), readRecords);
            wakePeer();
        }
    }

    @Override
    public void idle(long spins, int maxSleepMs) {
        for (int i = 0; i < pauseCount; i++) {
            Thread.onSpinWait();
        }
        super.idle(spins, maxSleepMs);
    }

    @Override
    protected void sleep(boolean forInput, boolean forOutput, int timeoutMs) {
        UnsafeApi.putIntVolatile(null, out.getSleepFlagAddress(), 1);
        boolean hasInput = reference != 0 || isNextRecord(UnsafeApi.getLongVolatile(null, getNextInSlot()));
        boolean hasSpace = UnsafeApi.getLongVolatile(null, out.consumedRecords()) >= awaitedRecords
                && UnsafeApi.getLongVolatile(null, out.consumedBytes()) >= awaitedPosition;
        if (!(forInput && hasInput) && !(forOutput && hasSpace)) {
            requireNonNull(futex).await(out.getSleepFlagAddress(), 1, timeoutMs);
        }
        UnsafeApi.putIntRelease(null, out.getSleepFlagAddress(), 0);
    }

    private void wakePeer() {
        if (JitConstants.SLEEPS && UnsafeApi.getAndSetInt(null, in.getSleepFlagAddress(), 0) != 0) {
            requireNonNull(futex).wake(in.getSleepFlagAddress());
        }
    }

    private long getOutSlot(long record) {
        return outSlots + (record & outSlotMask) * RingLayout.CACHE_LINE_BYTES;
    }

    private long getNextInSlot() {
        return inSlots + (readRecords & inSlotMask) * RingLayout.CACHE_LINE_BYTES;
    }

    /** Returns whether a slot's word belongs to the next record, and not to the previous lap. */
    private boolean isNextRecord(long word) {
        return (int) (word >>> 32) == toSequence(readRecords);
    }

    private static int toSequence(long record) {
        return (int) record + 1;
    }

    private static long alignToLine(long length) {
        return (length + RingLayout.CACHE_LINE_BYTES - 1) & -RingLayout.CACHE_LINE_BYTES;
    }

    private static Failure newInvalidRecordFailure(long length, long maxBytes) {
        return new Failure("invalid ring record: length=" + length + ", max=" + maxBytes);
    }

    private Failure newInvalidReferenceFailure(long offset, long length) {
        return new Failure("invalid ring reference: offset=" + offset + ", length=" + length + ", bufferBytes="
                + in.sendBufferBytes());
    }

    @Override
    public long getSentCount() {
        return tailRecords;
    }

    @Override
    public long getReceivedCount() {
        return readRecords;
    }

    @Override
    public void close() {}
}
