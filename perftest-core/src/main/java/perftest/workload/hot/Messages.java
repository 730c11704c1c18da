package perftest.workload.hot;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import perftest.plan.FlowPlan;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.SizeMix;
import perftest.transport.MessageHeader;
import perftest.transport.hot.BufferedLink;
import perftest.workload.BufferSlots;
import perftest.workload.LoopSetup;
import perftest.workload.MessageKinds;
import perftest.workload.Meter;

/** Operations that send the user's buffer in a message. Subclasses differ in how it is delivered. */
abstract class Messages extends Operation {
    /** The size of a datagram's sequence number. In a paced stream its upper 32 bits are the send timestamp. */
    private static final int NUMBER_BYTES = JitConstants.LOSSY ? Long.BYTES : 0;

    final MessageBuffer sendBuffer;
    final MessageBuffer receiveBuffer;

    private final Meter meter;
    private final long peerSlotCount;
    private final @Nullable SizeSequence sizes;

    /** The size that the mix gave the message that is being received. */
    private long arrivingBytes;

    private long receivedMixedBytes;

    Messages(LoopSetup setup, BufferedLink link) {
        super(link);
        FlowPlan flow = setup.flow();
        meter = setup.meter();
        sendBuffer = new MessageBuffer(flow, setup.role(), setup.sendBuffer(), true);
        receiveBuffer = new MessageBuffer(flow, setup.role().peer(), setup.receiveBuffer(), false);
        if (JitConstants.POSTS) {
            receiveBuffer.post(link);
        }
        peerSlotCount = BufferSlots.ofSender(flow, setup.role().peer()).count();
        SizeMix mix = flow.sizes().mix();
        sizes = mix == null ? null : new SizeSequence(mix, SizeMix.CYCLE_LENGTH, setup.workerIndex());
        sendBuffer.fillSlots();
    }

    abstract long getTag(long number);

    /** Transfers the body from the link to the receive buffer. */
    abstract void deliver(long header, long number);

    @Override
    void send() {
        long number = JitConstants.RESPONDER && JitConstants.LOSSY ? lastNumber : sent;
        prepare(number);
        long header = MessageHeader.of(MessageKinds.DATA, getTag(number), NUMBER_BYTES + sendBuffer.length);
        sent++;
        if (JitConstants.LOSSY || JitConstants.ZERO_COPY || JitConstants.GENERATES || JitConstants.SEGMENTED) {
            link.begin(header);
            if (JitConstants.TIMESTAMPED) {
                link.writeTimestamped((int) number);
            } else if (JitConstants.LOSSY) {
                link.writeLong(number);
            }
            sendBuffer.sendTo(link);
        } else {
            sendBuffer.sendTo(link, header);
        }
    }

    /** Prepares the send buffer for message {@code number}. */
    void prepare(long number) {
        long slot = selectOutgoing(number);
        if (JitConstants.GENERATES) {
            sendBuffer.selectFillByte(number);
        } else if (JitConstants.REWRITES) {
            // Reclaim once per cycle of the slots, so that the messages of a cycle can share a system call.
            if (slot == 0) {
                link.reclaimZeroCopyBuffers();
            }
            sendBuffer.fill(number);
        }
        sendBuffer.copyOut();
    }

    /** Selects the slot and the size of outgoing message {@code number}, and returns the slot. */
    final long selectOutgoing(long number) {
        if (JitConstants.MIXED) {
            long size = getMixedSize(number);
            sentMixedBytes += size;
            sendBuffer.setMixedSize(size);
        }
        return JitConstants.ROTATES ? sendBuffer.selectSlot(number) : 0;
    }

    /** Selects the slot and the size of incoming message {@code number}. A posted buffer has selected its slot already. */
    final void selectIncoming(long number) {
        if (JitConstants.MIXED) {
            arrivingBytes = getMixedSize(number);
            receiveBuffer.setMixedSize(arrivingBytes);
        }
        if ((JitConstants.MULTI_BUFFER || JitConstants.MIXED) && !JitConstants.POSTS) {
            receiveBuffer.selectSlot(number);
        }
    }

    final long getMixedSize(long number) {
        return requireNonNull(sizes).getSize(number);
    }

    @Override
    final void restartSizes(long number) {
        if (sizes != null) {
            sizes.restart(number);
        }
    }

    @Override
    final double getReceivedMixedBytes() {
        return receivedMixedBytes + link.getBodyFraction() * arrivingBytes;
    }

    final void checkLength(long header) {
        if (MessageHeader.length(header) != NUMBER_BYTES + receiveBuffer.length) {
            throw MessageHeader.newInvalidMessageFailure(header);
        }
    }

    @Override
    void receive(long header) {
        // The expected length of a size mix depends on a datagram's number, which is in its body.
        if (!JitConstants.MIXED) {
            checkLength(header);
        }
        long number = received;
        if (JitConstants.LOSSY) {
            long word = link.readLong();
            number = JitConstants.TIMESTAMPED
                    ? getSequenceTracker().nextNumber + ((int) word - (int) getSequenceTracker().nextNumber)
                    : word;
            if (!getSequenceTracker().admit(number)) {
                return;
            }
            if (JitConstants.TIMESTAMPED) {
                long arrivalNs = link.arrivalNs();
                meter.transits.recordArrival(
                        (int) (word >>> Integer.SIZE), arrivalNs == 0 ? meter.readClock() : arrivalNs);
            }
        }
        selectIncoming(number);
        if (JitConstants.MIXED) {
            checkLength(header);
        }
        link.beginBody(receiveBuffer.length);
        deliver(header, number);
        onArrival(number);
    }

    final void onArrival(long number) {
        receiveBuffer.copyIn();
        complete(number);
    }

    /** Checks and counts a message that is in the receive buffer. */
    final void complete(long number) {
        if (JitConstants.VERIFIES) {
            receiveBuffer.check(number);
        }
        countArrival(number);
    }

    final void countArrival(long number) {
        if (JitConstants.MIXED) {
            receivedMixedBytes += arrivingBytes;
        }
        lastNumber = number;
        received++;
    }

    @Override
    void verifyFinalState(long peerSentCount) {
        if (received > 0) {
            receiveBuffer.check(getPatternNumber(lastNumber));
        }
    }

    final long getPatternNumber(long number) {
        return JitConstants.REWRITES ? number : getPeerSlot(number);
    }

    final long getPeerSlot(long number) {
        return JitConstants.MULTI_BUFFER ? number % peerSlotCount : number & (peerSlotCount - 1);
    }
}
