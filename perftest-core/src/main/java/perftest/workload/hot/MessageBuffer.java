package perftest.workload.hot;

import java.util.Arrays;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.plan.FlowPlan;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.Action;
import perftest.spec.MessageShape;
import perftest.spec.Role;
import perftest.spec.TrafficPattern;
import perftest.transport.hot.BufferedLink;
import perftest.transport.hot.MemoryCopy;
import perftest.workload.Allocation;
import perftest.workload.BufferRegion;
import perftest.workload.BufferSlots;

/** A user buffer: the layout of one message's segments, and their transfer to and from a link. */
final class MessageBuffer {
    private final @Nullable Object heapArray;
    private final long address;
    /** Non-null if {@link #address} is that of a staging buffer. */
    private final @Nullable Allocation staged;

    /** The length of the current message in bytes. */
    long length;

    private final long maxLength;
    private final boolean isMixed;

    private final long[] starts;
    private final long[] lengths;
    /** Whether the message is transferred in one copy. Otherwise even adjacent segments are copied separately. */
    private final boolean isContiguous;
    /** 1 when the last byte carries a serial number in place of the pattern. */
    private final int serialBytes;

    /** The index of the segment that contains the last byte. */
    private final int lastSegment;

    private final BufferSlots slots;
    private final long slotCount;
    private final long slotStride;

    /** The offset in bytes of the current slot from the first. */
    private long slotOffset;

    /** The value of every byte of the next message, if the payload is generated in the link's buffer. */
    private byte fillByte;

    /** Creates the send or receive buffer for messages of {@code sender}. It is empty if they have no payload. */
    MessageBuffer(FlowPlan flow, Role sender, BufferRegion region, boolean sending) {
        MessageShape shape = flow.sizes().getShape(sender);
        boolean exists = !region.equals(BufferRegion.NONE);
        heapArray = region.array();
        address = region.address();
        Allocation allocation = region.allocation();
        staged = allocation != null && allocation.isStaged() ? allocation : null;
        length = exists ? shape.messageBytes() : 0;
        maxLength = length;
        isMixed = exists && flow.sizes().isMixed(sender);
        int headers = shape.extraHeader() > 0 ? 1 : 0;
        starts = new long[exists ? headers + shape.segments().count() : 0];
        lengths = new long[starts.length];
        long stride = flow.buffers().isContiguous(sending) ? 0 : shape.stride();
        long start = address;
        for (int i = 0; i < starts.length; i++) {
            starts[i] = start;
            lengths[i] = i < headers ? shape.extraHeader() : shape.segments().getLength(i - headers);
            start += i < headers || stride == 0 ? lengths[i] : stride;
        }
        int last = lengths.length - 1;
        while (last > 0 && lengths[last] == 0) {
            last--;
        }
        lastSegment = last;
        slots = BufferSlots.of(flow, sender, sending);
        slotCount = slots.count();
        slotStride = slots.strideBytes();
        isContiguous = starts.length <= 1 || flow.buffers().isContiguous(sending);
        serialBytes = flow.action() == Action.PUT && flow.pattern() == TrafficPattern.PING_PONG ? 1 : 0;
    }

    @Nullable
    Object array() {
        return JitConstants.HEAP ? heapArray : null;
    }

    void setSlotOffset(long bytes) {
        slotOffset = bytes;
    }

    /** Selects the slot of message {@code number}, and returns its index. */
    long selectSlot(long number) {
        long slot = JitConstants.MULTI_BUFFER ? number % slotCount : number & (slotCount - 1);
        slotOffset = slot * slotStride;
        return slot;
    }

    /** Sets the payload size of the current message, unless this buffer's messages have a fixed size. */
    void setMixedSize(long size) {
        if (isMixed) {
            length += size - lengths[lengths.length - 1];
            lengths[lengths.length - 1] = size;
        }
    }

    /** Moves the current message to the end of its slot, so that every size has its last byte at the same address. */
    void alignToSlotEnd() {
        slotOffset += maxLength - length;
    }

    void selectFillByte(long number) {
        fillByte = PayloadPattern.getFillByte(number);
    }

    long getSlotOffset() {
        return JitConstants.ROTATES ? slotOffset : 0;
    }

    /** Like {@link #getSlotOffset}, for a buffer that only {@code -u} or a size mix moves. */
    private long getTargetOffset() {
        return JitConstants.MULTI_BUFFER || JitConstants.MIXED ? slotOffset : 0;
    }

    /** Copies the current slot from the staging buffer, if there is one, to the provider's memory. */
    void copyIn() {
        if (JitConstants.STAGES && staged != null) {
            for (int i = 0; i < starts.length; i++) {
                staged.copyIn(starts[i] - address + getSlotOffset(), lengths[i]);
            }
            staged.awaitCopies();
        }
    }

    /** The inverse of {@link #copyIn}. */
    void copyOut() {
        if (JitConstants.STAGES && staged != null) {
            for (int i = 0; i < starts.length; i++) {
                staged.copyOut(starts[i] - address + getSlotOffset(), lengths[i], JitConstants.VERIFIES);
            }
            staged.awaitCopies();
        }
    }

    /**
     * Receives the bytes at {@code offset} in a single-segment message, and verifies them under {@code -V}. An empty
     * buffer leaves them in the transport's memory.
     */
    void receivePart(long number, long pattern, long offset, @Nullable Object source, long dataAddress, long bytes) {
        boolean copies = (JitConstants.HEAP || JitConstants.MULTI_BUFFER) && length > 0;
        long target = getTargetOffset() + offset;
        if (copies) {
            MemoryCopy.copy(source, dataAddress, array(), address + target, bytes);
            if (JitConstants.STAGES && staged != null) {
                staged.copyIn(target, bytes);
                staged.awaitCopies();
                if (JitConstants.VERIFIES) {
                    staged.copyOut(target, bytes, true);
                    staged.awaitCopies();
                }
            }
        }
        if (JitConstants.VERIFIES) {
            check(
                    number,
                    pattern,
                    0,
                    offset,
                    copies ? array() : source,
                    copies ? address + target : dataAddress,
                    bytes);
        }
    }

    /** Sends a single-segment message with its header. */
    void sendTo(BufferedLink link, long header) {
        link.send(header, array(), address + getSlotOffset(), length);
    }

    void sendTo(BufferedLink link) {
        if (!JitConstants.SEGMENTED || isContiguous) {
            send(link, address, length);
        } else {
            for (int i = 0; i < starts.length; i++) {
                send(link, starts[i], lengths[i]);
            }
        }
    }

    private void send(BufferedLink link, long start, long bytes) {
        if (JitConstants.GENERATES) {
            link.generate(fillByte, bytes);
        } else if (JitConstants.FRAMES) {
            link.sendFramed(start + getSlotOffset(), bytes);
        } else if (JitConstants.ZERO_COPY) {
            link.sendZeroCopy(start + getSlotOffset(), bytes);
        } else {
            link.write(array(), start + getSlotOffset(), bytes);
        }
    }

    /** Posts the slot after that of the last message. */
    void post(BufferedLink link) {
        link.postReceiveBuffer(address + getNextPostedOffset(), (int) length);
    }

    private long getNextPostedOffset() {
        return JitConstants.MULTI_BUFFER
                ? (slotOffset + slotStride) % (slotCount * slotStride)
                : slotStride - slotOffset;
    }

    void receiveFrom(BufferedLink link) {
        if (JitConstants.POSTS) {
            slotOffset = getNextPostedOffset();
            link.read(null, address + slotOffset, length);
            post(link);
        } else if (!JitConstants.SEGMENTED || isContiguous) {
            link.read(array(), address + getTargetOffset(), length);
        } else {
            for (int i = 0; i < starts.length; i++) {
                link.read(array(), starts[i] + getTargetOffset(), lengths[i]);
            }
        }
    }

    /** Receives a message whose first bytes have already been read into {@code prefix}. */
    void receiveFrom(byte[] prefix, BufferedLink link) {
        long used = 0;
        for (int i = 0; i < starts.length; i++) {
            long prefixBytes = Math.min(lengths[i], prefix.length - used);
            long start = starts[i] + getTargetOffset();
            MemoryCopy.copy(prefix, BufferUtil.ARRAY_BASE_OFFSET + used, array(), start, prefixBytes);
            link.read(array(), start + prefixBytes, lengths[i] - prefixBytes);
            used += prefixBytes;
        }
    }

    /** Reads the payload in the transport's buffer, and returns a checksum. */
    long readInPlace(BufferedLink link, long number) {
        long sum = 0;
        for (int i = 0; i < lengths.length; i++) {
            for (long done = 0; done < lengths[i]; ) {
                long bytes = link.available(lengths[i] - done);
                long dataAddress = link.consume(bytes);
                if (JitConstants.VERIFIES) {
                    check(number, number, i, done, null, dataAddress, bytes);
                } else {
                    sum += sumBytes(dataAddress, bytes);
                }
                done += bytes;
            }
        }
        return sum;
    }

    private static long sumBytes(long dataAddress, long bytes) {
        long sum = 0;
        int words = (int) (bytes >>> 3);
        for (int i = 0; i < words; i++) {
            sum += UnsafeApi.getLong(dataAddress + 8L * i);
        }
        for (long i = 8L * words; i < bytes; i++) {
            sum += UnsafeApi.getByte(dataAddress + i);
        }
        return sum;
    }

    /** Copies all but the serial number. */
    void copyTo(MessageBuffer target) {
        if (!JitConstants.SEGMENTED || length == 0 || (isContiguous && target.isContiguous)) {
            MemoryCopy.copy(
                    array(),
                    address + getTargetOffset(),
                    target.array(),
                    target.address + target.getTargetOffset(),
                    length - serialBytes);
        } else {
            for (int i = 0; i < starts.length; i++) {
                MemoryCopy.copy(
                        array(),
                        starts[i] + getTargetOffset(),
                        target.array(),
                        target.starts[i] + target.getTargetOffset(),
                        getPatternBytes(i));
            }
        }
    }

    long getLastByteAddress() {
        return getSlotOffset() + starts[lastSegment] + lengths[lastSegment] - 1;
    }

    /** Fills each slot with a distinct pattern, and selects the first slot. */
    void fillSlots() {
        for (long slot = length == 0 ? 0 : slotCount - 1; slot >= 0; slot--) {
            selectSlot(slot);
            writePattern(slot);
        }
        copyInAllSlots();
    }

    void copyInAllSlots() {
        if (staged != null && maxLength > 0) {
            staged.copyIn(0, slots.totalBytes());
            staged.awaitCopies();
        }
    }

    void fill(long number) {
        writePattern(number);
        copyIn();
    }

    void writePattern(long number) {
        for (int segment = 0; segment < starts.length; segment++) {
            PayloadPattern.fill(
                    PayloadPattern.computeSeed(number, segment),
                    array(),
                    starts[segment] + getSlotOffset(),
                    getPatternBytes(segment));
        }
    }

    void check(long number) {
        copyOut();
        for (int segment = 0; segment < starts.length; segment++) {
            check(number, number, segment, 0, array(), starts[segment] + getSlotOffset(), getPatternBytes(segment));
        }
    }

    /** Verifies the bytes at {@code offset} in a segment of message {@code number}, which was filled with {@code pattern}. */
    private void check(
            long number, long pattern, int segment, long offset, @Nullable Object base, long dataAddress, long bytes) {
        long mismatchIndex = JitConstants.GENERATES
                ? PayloadPattern.findFillMismatch(pattern, base, dataAddress, bytes)
                : PayloadPattern.findMismatch(
                        PayloadPattern.computeSeed(pattern, segment), offset, base, dataAddress, bytes);
        if (mismatchIndex >= 0) {
            throw PayloadPattern.newCorruptionFailure(
                    number, Arrays.stream(lengths, 0, segment).sum() + offset + mismatchIndex);
        }
    }

    private long getPatternBytes(int segment) {
        return lengths[segment] - (segment == lastSegment ? serialBytes : 0);
    }
}
