package perftest.workload;

import org.agrona.BitUtil;
import perftest.plan.FlowPlan;
import perftest.platform.linux.NativeMemory;
import perftest.spec.MessageShape;
import perftest.spec.Role;
import perftest.spec.SizeMix;
import perftest.spec.TrafficPattern;
import perftest.text.Units;
import perftest.transport.Link;
import perftest.transport.MessageHeader;
import perftest.transport.Route;

/**
 * The copies of a send or receive buffer, which messages use round-robin. {@code -u} sets their count. Without it, a
 * socket's send slots have distinct contents that exceed the window of deflate or LZ4, so a compressing tunnel finds no
 * repetition.
 *
 * <p>If connections share the send slots, headers and payloads are contiguous, so one write can send several messages.
 *
 * @param count a power of two, unless {@code -u} sets it or connections share the slots
 * @param strideBytes the distance between consecutive slots; for shared slots of a size mix, the largest one
 * @param totalBytes the size of the allocation
 */
public record BufferSlots(int count, long strideBytes, long totalBytes) {
    /** The bytes between the shared slots of {@code connect_lat}, which hold the prefix of a connection. */
    private static final int PREFIX_GAP_BYTES = 64;

    private static final long DISTINCT_BYTES = 64 * Units.KIB;

    /** Only segments with a large stride reach this limit. */
    private static final long MAX_BYTES = 8 * Units.MIB;

    /** Limits one connection's turn in a stream, unless one message is longer. */
    private static final long MAX_WINDOW_BYTES = 512 * Units.KIB;

    /** The shared slots of a size mix hold a whole cycle, which is kept short enough for the caches. */
    private static final long MIXED_CYCLE_BYTES = Units.MIB;

    /** Limits the table of their offsets, which is on the heap. */
    private static final int MAX_MIXED_COUNT = 1 << 20;

    public static BufferSlots of(FlowPlan flow, Role sender, boolean sending) {
        return sending ? ofSender(flow, sender) : ofReceiver(flow, sender);
    }

    /** Returns the slots that the end with role {@code sender} sends from. */
    public static BufferSlots ofSender(FlowPlan flow, Role sender) {
        MessageShape shape = flow.sizes().getShape(sender);
        if (flow.hasDataConnections()) {
            return createShared(flow, sender);
        }
        long stride = getStrideBytes(flow, shape.bufferBytes());
        if (flow.buffers().rotates()) {
            return create(flow.buffers().count(), stride, shape.bufferBytes());
        }
        boolean needsDistinctBytes = !flow.transport().isMemory()
                && shape.messageBytes() > 0
                && !flow.action().isAtomic();
        long meanBytes = Math.max(1, Math.round(flow.sizes().getMeanMessageBytes(sender)));
        int count = 1;
        while (needsDistinctBytes && count * meanBytes < DISTINCT_BYTES && 2L * count * stride <= MAX_BYTES) {
            count *= 2;
        }
        return create(count, stride, shape.bufferBytes());
    }

    /**
     * Returns the slots that receive the messages of {@code sender}. Posting needs two, since a posted buffer may receive
     * a control message and the last payload must be kept for verification.
     */
    public static BufferSlots ofReceiver(FlowPlan flow, Role sender) {
        long bytes = flow.sizes().getShape(sender).bufferBytes();
        int minCount = Framing.isPosted(flow, sender) ? 2 : 1;
        return create(Math.max(minCount, flow.buffers().count()), getStrideBytes(flow, bytes), bytes);
    }

    private static BufferSlots create(int count, long strideBytes, long lastSlotBytes) {
        return new BufferSlots(count, strideBytes, (count - 1) * strideBytes + lastSlotBytes);
    }

    /** Slots of a size that is copied in bulk all keep the first one's page offset. On a socket each has headroom. */
    private static long getStrideBytes(FlowPlan flow, long bufferBytes) {
        int headroom = flow.transport().isMemory() ? 0 : Link.HEADROOM;
        return bufferBytes < Route.MIN_USER_BUFFER_BYTES
                ? bufferBytes
                : BitUtil.align(bufferBytes + headroom, NativeMemory.PAGE_BYTES);
    }

    /** The default is a whole number of windows. A connection that carries one message needs only one slot. */
    private static BufferSlots createShared(FlowPlan flow, Role sender) {
        long bytes = flow.sendsPayload(sender) ? flow.sizes().getShape(sender).bufferBytes() : 0;
        int overheadBytes = MessageHeader.BYTES + getGapBytes(flow);
        long stride = overheadBytes + bytes;
        SizeMix mix = flow.sizes().mix();
        if (mix != null) {
            int blockCount = getMixedBlockCount(flow, mix);
            int count = blockCount * mix.getBlockLength();
            return flow.sizes().isMixed(sender) && flow.sendsPayload(sender)
                    ? new BufferSlots(count, stride, blockCount * mix.getBlockBytes() + (long) count * overheadBytes)
                    : create(count, stride, bytes);
        } else if (flow.buffers().rotates()) {
            return create(flow.buffers().count(), stride, bytes);
        }
        long window = getSharedWindow(flow, sender);
        return create(
                flow.isMultiplexed() ? (int) (window * Math.ceilDiv(DISTINCT_BYTES, window * stride)) : 1,
                stride,
                bytes);
    }

    /** The count is the same in both directions, so that a reply's slot identifies the size of its request. */
    private static int getMixedBlockCount(FlowPlan flow, SizeMix mix) {
        int length = mix.getBlockLength();
        double blockBytes = length * (MessageHeader.BYTES + flow.sizes().getMeanCountedBytes());
        int defaultCount = (int) Math.min(MIXED_CYCLE_BYTES / blockBytes, (double) SizeMix.CYCLE_LENGTH / length);
        int requestedCount =
                Math.ceilDiv(Math.min(MAX_MIXED_COUNT, flow.buffers().count()), length);
        return Math.max(1, Math.max(defaultCount, requestedCount));
    }

    /** Returns the number of messages in one connection's turn. More would starve the other connections. */
    public static int getSharedWindow(FlowPlan flow, Role sender) {
        double bytes = flow.sendsPayload(sender) ? flow.sizes().getMeanMessageBytes(sender) : 0;
        return Math.clamp(
                (long) (MAX_WINDOW_BYTES / (MessageHeader.BYTES + bytes)),
                1,
                flow.pattern() == TrafficPattern.STREAM ? flow.window() : 1);
    }

    /** Returns the unused bytes after each shared slot. */
    public static int getGapBytes(FlowPlan flow) {
        return flow.isMultiplexed() ? 0 : PREFIX_GAP_BYTES;
    }
}
