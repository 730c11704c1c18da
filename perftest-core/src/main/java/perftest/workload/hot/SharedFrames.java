package perftest.workload.hot;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.MessageHeader;
import perftest.transport.hot.BufferedLink;
import perftest.workload.BufferRegion;
import perftest.workload.LoopSetup;
import perftest.workload.MessageKinds;

/**
 * Messages on connections other than the link, which are written and read in parts without blocking. Every connection cycles
 * through the same {@link FrameLayout}, so its only state is a position in each direction. A slot's bytes depend only on its
 * index, so it can be rewritten while another connection has sent part of it.
 */
final class SharedFrames extends Operation {
    /** Limits the length of one write to an int. */
    static final int MAX_WRITE_BYTES = 1 << 30;

    /** The address of the first slot's header. The rest of its page before it is headroom. */
    final long address;

    final FrameLayout layout;
    final FrameLayout peerLayout;

    /** Under a size mix, the received messages including fractions of those that have partly arrived. */
    double mixedProgress;

    private final MessageBuffer sendBuffer;
    private final MessageBuffer receiveBuffer;
    private final boolean isFresh;

    /** The layout of the initiator's messages, which have the sizes of a mix. */
    private final FrameLayout requestLayout;

    private double receivedMixedBytes;

    private SharedFrames(LoopSetup setup, BufferedLink link) {
        super(link);
        layout = new FrameLayout(setup.flow(), setup.role());
        peerLayout = new FrameLayout(setup.flow(), setup.role().peer());
        requestLayout = JitConstants.RESPONDER ? peerLayout : layout;
        isFresh = setup.flow().buffers().isFresh();
        sendBuffer = new MessageBuffer(setup.flow(), setup.role(), setup.sendBuffer(), true);
        receiveBuffer = new MessageBuffer(setup.flow(), setup.role().peer(), setup.receiveBuffer(), false);
        address = setup.sendBuffer().address() - MessageHeader.BYTES;
        if (!setup.sendBuffer().equals(BufferRegion.NONE)) {
            fillSlots();
        }
    }

    static Operation create(LoopSetup setup, BufferedLink link) {
        return new SharedFrames(setup, link);
    }

    private void fillSlots() {
        for (int slot = 0; slot < layout.count; slot++) {
            selectSlot(slot);
            sendBuffer.writePattern(slot);
            UnsafeApi.putLong(address + layout.getPosition(slot), getHeader(layout, slot));
        }
        sendBuffer.copyInAllSlots();
    }

    private void selectSlot(int slot) {
        sendBuffer.setSlotOffset(layout.getPosition(slot));
        if (JitConstants.MIXED) {
            sendBuffer.setMixedSize(layout.getPayloadBytes(slot));
        }
    }

    private static long getHeader(FrameLayout sender, int slot) {
        return MessageHeader.of(MessageKinds.DATA, slot, sender.getPayloadBytes(slot));
    }

    /** Prepares the slots of {@code count} messages that a connection will write from {@code position} on, and returns their length. */
    long prepare(long position, int count) {
        boolean copies = JitConstants.STAGES || (JitConstants.REWRITES && isFresh);
        if (!copies && !JitConstants.MIXED) {
            return count * layout.getFrameBytes(0);
        }
        long bytes = 0;
        for (int i = 0, slot = layout.getSlot(position % layout.cycleBytes);
                i < count;
                i++, slot = layout.getNextSlot(slot)) {
            if (copies) {
                selectSlot(slot);
                if (isFresh) {
                    sendBuffer.fill(slot);
                }
                sendBuffer.copyOut();
            }
            if (JitConstants.MIXED) {
                sentMixedBytes += requestLayout.getPayloadBytes(slot);
            }
            bytes += layout.getFrameBytes(slot);
        }
        return bytes;
    }

    /** Receives the bytes at {@code position} in the peer's slots, and returns the number of messages that end in them. */
    int read(long position, @Nullable Object array, long offset, int length) {
        int slot = peerLayout.getSlot(position);
        long frameOffset = position - peerLayout.getPosition(slot);
        int messageCount = 0;
        for (long cursor = offset, end = offset + length; cursor < end; frameOffset = 0) {
            long frameBytes = peerLayout.getFrameBytes(slot);
            long bytes = Math.min(end - cursor, frameBytes - frameOffset);
            long headerBytes = 0;
            if (frameOffset < MessageHeader.BYTES) {
                headerBytes = Math.min(bytes, MessageHeader.BYTES - frameOffset);
                checkHeader(getHeader(peerLayout, slot), (int) frameOffset, array, cursor, headerBytes);
            }
            if ((JitConstants.VERIFIES || JitConstants.HEAP || JitConstants.MULTI_BUFFER) && bytes > headerBytes) {
                if (JitConstants.MULTI_BUFFER) {
                    receiveBuffer.selectSlot(slot);
                }
                long bodyOffset = frameOffset + headerBytes - MessageHeader.BYTES;
                receiveBuffer.receivePart(
                        received + messageCount, slot, bodyOffset, array, cursor + headerBytes, bytes - headerBytes);
            }
            if (JitConstants.MIXED) {
                double fraction = (double) bytes / frameBytes;
                mixedProgress += fraction;
                receivedMixedBytes += fraction * requestLayout.getPayloadBytes(slot);
            }
            cursor += bytes;
            if (frameOffset + bytes == frameBytes) {
                messageCount++;
                slot = peerLayout.getNextSlot(slot);
            }
        }
        return messageCount;
    }

    @Override
    double getReceivedMixedBytes() {
        return receivedMixedBytes;
    }

    /** Compares {@code bytes} of a header, from its byte {@code index} on. */
    private static void checkHeader(long expected, int index, @Nullable Object array, long cursor, long bytes) {
        long actual = expected;
        if (bytes == MessageHeader.BYTES) {
            actual = array == null ? UnsafeApi.getLong(cursor) : UnsafeApi.getLong(array, cursor);
        } else {
            for (int i = 0; i < bytes; i++) {
                int shift = Byte.SIZE * (index + i);
                actual = (actual & ~(0xFFL << shift)) | (UnsafeApi.getByte(array, cursor + i) & 0xFFL) << shift;
            }
        }
        if (actual != expected) {
            throw MessageHeader.newInvalidMessageFailure(actual);
        }
    }

    /** Counts a message, which the loop writes to a connection. */
    @Override
    void send() {
        sent++;
    }

    @Override
    void send(int count) {
        sent += count;
    }

    /** The link carries only control messages. */
    @Override
    void receive(long header) {
        throw MessageHeader.newInvalidMessageFailure(header);
    }

    /** A responder receives all {@code peerSentCount} messages before it replies to a query, and possibly later ones. */
    @Override
    long getDeliveredCount(long peerSentCount) {
        return peerSentCount;
    }

    /** Each message was checked on arrival, and none is kept. */
    @Override
    void verifyFinalState(long peerSentCount) {}
}
