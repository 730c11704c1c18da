package perftest.transport.shm;

import org.agrona.BitUtil;
import perftest.platform.MachineInfo;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Failure;
import perftest.spec.Side;
import perftest.text.Units;
import perftest.transport.LinkRequest;
import perftest.transport.RingLayout;
import perftest.transport.Route;

/**
 * The layout of one link's region of the shared file. The server chooses {@code ringBytes} and {@code sharesBuffers} from the
 * free space; both ends derive the rest from the request.
 */
record SegmentPlan(LinkRequest request, long ringBytes, boolean sharesBuffers) {
    static final long MIN_RING_BYTES = 4 * Units.KIB;
    static final long MAX_RING_BYTES = 8 * Units.MIB;

    private static final long MIN_RECORD_BYTES = 4 * Units.KIB;
    /** A record fits in the L1 data cache. Only the writer uses this value, so the ends need not agree on it. */
    private static final long MAX_RECORD_BYTES =
            Math.clamp(Long.highestOneBit(MachineInfo.getL1DataCacheBytes() * 3 / 4), MIN_RECORD_BYTES, 32 * Units.KIB);

    private static final long SMALL_RING_BYTES = 256 * Units.KIB;

    /**
     * Ordinary stores must first fetch each line from the reader, which is faster once the line has left its private caches.
     * libc's copy fetches none, and is fastest when the whole ring fits in those caches.
     */
    private static final long PING_PONG_RING_BYTES = MachineInfo.HAS_SLOW_STRING_COPY
            ? Math.clamp(2 * MachineInfo.getL2CacheBytes(), SMALL_RING_BYTES, MAX_RING_BYTES)
            : SMALL_RING_BYTES;

    /** Limits the ring's size, so that warm-up touches all of it before measurement. */
    private static final long MESSAGES_PER_LAP = 1024;

    /** For the direction that carries no payload. */
    private static final long RETURN_RING_BYTES = 512 * Units.KIB;

    /** The maximum unread zero-copy payload: enough to keep the reader busy, yet small enough to end on time. */
    private static final long ZERO_COPY_BACKLOG_BYTES = 4 * Units.MIB;

    /** Returns the best plan whose regions for all links fit in {@code freeBytes}. */
    static SegmentPlan selectBestFit(LinkRequest request, long freeBytes) {
        for (boolean share : new boolean[] {true, false}) {
            for (long ring = getIdealRingBytes(request, share); ring >= MIN_RING_BYTES; ring /= 2) {
                SegmentPlan plan = new SegmentPlan(request, ring, share);
                // Leave half for other processes, unless even the smallest rings need more.
                if (plan.isValid()
                        && plan.getFileBytes() <= (share || ring == MIN_RING_BYTES ? freeBytes : freeBytes / 2)) {
                    return plan;
                }
            }
        }
        throw new Failure("the test needs " + new SegmentPlan(request, MIN_RING_BYTES, false).getFileBytes()
                + " bytes of shared memory, and the server's --shm-dir has " + freeBytes + " free");
    }

    private static long getIdealRingBytes(LinkRequest request, boolean share) {
        return Math.max(16 * Units.KIB, Long.highestOneBit(getSingleLinkRingBytes(request, share) / request.links()));
    }

    private static long getSingleLinkRingBytes(LinkRequest request, boolean share) {
        LinkRequest.Hints hints = request.hints();
        // A stream's window is one record, too long for a slot.
        boolean carriesPayload = !share && (hints.streams() || request.maxMessageBytes() > RingLayout.INLINE_BYTES);
        if (hints.streams() || hints.sleeps()) {
            // A stream is fastest when writer and reader are far apart, and a sleeping writer should rarely block.
            return carriesPayload ? MAX_RING_BYTES : Units.MIB;
        }
        return carriesPayload
                ? Math.clamp(MESSAGES_PER_LAP * request.maxMessageBytes(), SMALL_RING_BYTES, PING_PONG_RING_BYTES)
                : 16 * Units.KIB;
    }

    boolean isValid() {
        boolean isRingValid =
                Long.bitCount(ringBytes) == 1 && ringBytes >= MIN_RING_BYTES && ringBytes <= MAX_RING_BYTES;
        return isRingValid && (!sharesBuffers || isMapped() || isZeroCopy());
    }

    boolean isMapped() {
        return sharesBuffers && request.hints().access() != LinkRequest.Access.NONE;
    }

    /** Zero-copy applies to both directions or neither, since a link compiled without it cannot follow a reference. */
    boolean isZeroCopy() {
        return sharesBuffers && !isMapped() && isZeroCopy(request.fromClient()) && isZeroCopy(request.fromServer());
    }

    private boolean isZeroCopy(LinkRequest.Payload payload) {
        // Only on request: unchanged bytes would come from the receiver's cache, and new ones would prevent pipelining.
        return request.hints().copying() == LinkRequest.Copying.ZERO_COPY
                && payload.zeroCopyCapable()
                && payload.messageBytes() > 0;
    }

    Route getRoute() {
        return new Route("", selectProtocol(), isZeroCopy(), isMapped());
    }

    private String selectProtocol() {
        LinkRequest.Hints hints = request.hints();
        if (isMapped() || isZeroCopy()) {
            return isMapped() ? "mapped" : "one-copy";
        } else if (hints.generates()
                && hints.copying() == LinkRequest.Copying.AUTOMATIC
                && request.maxMessageBytes() > RingLayout.INLINE_BYTES) {
            return Route.IN_PLACE;
        }
        return inlines() && request.maxMessageBytes() <= RingLayout.INLINE_BYTES ? "inline" : "ring";
    }

    private boolean inlines() {
        return request.hints().copying() != LinkRequest.Copying.COPY;
    }

    private long ringBytes(Side writer) {
        return request.getPayload(writer).isSent() ? ringBytes : Math.min(ringBytes, RETURN_RING_BYTES);
    }

    /** Returns the layout of the direction that {@code writer} writes, mapped at {@code address}. */
    RingLayout getLayout(Side writer, long address) {
        long outboxBytes = getSendBufferBytes(writer);
        return new RingLayout(
                address,
                ringBytes(writer),
                getRecordBytes(writer),
                getMaxPendingRecords(writer),
                inlines(),
                outboxBytes > 0 ? address + getRingAreaBytes(writer) : 0,
                outboxBytes);
    }

    /**
     * The reader copies one record out while the writer copies the next in. Latency grows with both the record length and the
     * record count, so the optimal length is proportional to the square root of the message size. One more line holds the header.
     */
    private long getRecordBytes(Side writer) {
        long optimalBytes = request.hints().streams()
                ? MAX_RECORD_BYTES
                : Long.highestOneBit(32
                        * (long) Math.sqrt((double) request.getPayload(writer).messageBytes()));
        return Math.min(Math.min(MAX_RECORD_BYTES, ringBytes(writer) / 2), Math.max(MIN_RECORD_BYTES, optimalBytes))
                + RingLayout.CACHE_LINE_BYTES;
    }

    private long getSendBufferBytes(Side side) {
        boolean isRead = isZeroCopy() || (isMapped() && request.hints().access() == LinkRequest.Access.READ);
        return isRead && request.getPayload(side).isSent()
                ? request.getPayload(side).bufferBytes()
                : 0;
    }

    long getReceiveBufferBytes(Side side) {
        boolean isWritten = isMapped() && request.hints().access() == LinkRequest.Access.WRITE;
        return isWritten && request.getPayload(side.peer()).isSent()
                ? request.getPayload(side.peer()).bufferBytes()
                : 0;
    }

    private long getMaxPendingRecords(Side writer) {
        long slots = RingLayout.getSlotCount(ringBytes(writer));
        LinkRequest.Payload sent = request.getPayload(writer);
        return isZeroCopy() && sent.isSent()
                ? Math.min(slots, Math.max(4, ZERO_COPY_BACKLOG_BYTES / sent.messageBytes()) * sent.segmentCount())
                : slots;
    }

    long getRingAreaBytes(Side writer) {
        return RingLayout.getTotalBytes(ringBytes(writer));
    }

    long getFileBytes() {
        return request.links() * (getAreaBytes(Side.CLIENT) + getAreaBytes(Side.SERVER));
    }

    long getAreaBytes(Side side) {
        return getRingAreaBytes(side)
                + BitUtil.align(getSendBufferBytes(side) + getReceiveBufferBytes(side), NativeMemory.PAGE_BYTES);
    }
}
