package perftest.workload.hot;

import java.util.Arrays;
import perftest.plan.FlowPlan;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.Role;
import perftest.spec.SizeMix;
import perftest.transport.MessageHeader;
import perftest.workload.BufferSlots;

/** The positions of one direction's shared slots. Each holds a frame, which is a header and its payload. */
final class FrameLayout {
    final int count;
    final long cycleBytes;

    private final long strideBytes;
    private final int gapBytes;

    /** Under a size mix: the position of each slot, followed by {@link #cycleBytes}. */
    private final long[] positions;

    FrameLayout(FlowPlan flow, Role sender) {
        BufferSlots slots = BufferSlots.ofSender(flow, sender);
        count = slots.count();
        strideBytes = slots.strideBytes();
        gapBytes = BufferSlots.getGapBytes(flow);
        SizeMix mix = flow.sizes().mix();
        positions = new long[mix == null ? 0 : count + 1];
        if (mix != null) {
            SizeSequence sizes = new SizeSequence(mix, count, 0);
            boolean isMixed = flow.sizes().isMixed(sender) && flow.sendsPayload(sender);
            for (int slot = 0; slot < count; slot++) {
                positions[slot + 1] = positions[slot]
                        + (isMixed ? MessageHeader.BYTES + sizes.getSize(slot) + gapBytes : strideBytes);
            }
        }
        cycleBytes = getPosition(count);
    }

    long getPosition(int slot) {
        return JitConstants.MIXED ? positions[slot] : slot * strideBytes;
    }

    /** Returns the slot that contains {@code position}, which is less than {@link #cycleBytes}. */
    int getSlot(long position) {
        if (!JitConstants.MIXED) {
            return (int) (position / strideBytes);
        }
        int index = Arrays.binarySearch(positions, position);
        return index >= 0 ? index : -index - 2;
    }

    int getNextSlot(int slot) {
        return slot + 1 == count ? 0 : slot + 1;
    }

    long getFrameBytes(int slot) {
        return (JitConstants.MIXED ? positions[slot + 1] - positions[slot] : strideBytes) - gapBytes;
    }

    long getPayloadBytes(int slot) {
        return getFrameBytes(slot) - MessageHeader.BYTES;
    }

    /**
     * Returns the position at which a connection starts. Under a size mix or {@code -u} they are spread over the cycle,
     * or all connections would send the same size from the same buffer.
     */
    long getStartPosition(int connection, int connectionCount) {
        return JitConstants.MIXED || JitConstants.MULTI_BUFFER
                ? getPosition((int) ((long) connection * count / connectionCount))
                : 0;
    }
}
