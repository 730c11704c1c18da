package perftest.workload.hot;

import java.lang.invoke.VarHandle;
import org.agrona.UnsafeApi;
import perftest.measure.DeliveryCounts;
import perftest.plan.FlowPlan;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.Action;
import perftest.spec.TrafficPattern;
import perftest.transport.MessageHeader;
import perftest.transport.hot.BufferedLink;
import perftest.workload.BufferRegion;
import perftest.workload.FlowRoutes;
import perftest.workload.LoopSetup;

/** Put and get on the peer's mapped buffer. The peer only polls a byte in ping-pong, and verifies puts under {@code -V}. */
final class MappedCopies extends Messages {
    private final boolean gets;
    private final boolean pollsMemory;
    private final boolean notifiesPeer;
    private final MessageBuffer remote;
    private final long slotCount;
    private final long remoteSerialAddress;

    /** The address that is polled for the next message, and under {@code -u} the value that announces it. */
    private long serialAddress;

    private byte expectedSerial = 1;

    private MappedCopies(LoopSetup setup, BufferedLink link) {
        super(setup, link);
        FlowPlan flow = setup.flow();
        gets = flow.action() == Action.GET;
        pollsMemory = flow.pattern() == TrafficPattern.PING_PONG;

        notifiesPeer = pollsMemory ? JitConstants.SLEEPS : FlowRoutes.checksEachPut(flow, setup.route());
        long address = gets
                ? setup.sharedBuffers().peerSendBuffer()
                : setup.sharedBuffers().peerReceiveBuffer();
        remote = new MessageBuffer(flow, setup.role(), new BufferRegion(null, address, null), gets);
        slotCount = flow.buffers().count();
        serialAddress = pollsMemory ? receiveBuffer.getLastByteAddress() : 0;
        remoteSerialAddress = pollsMemory ? remote.getLastByteAddress() : 0;
    }

    static Operation create(LoopSetup setup, BufferedLink link) {
        return new MappedCopies(setup, link);
    }

    @Override
    long getTag(long number) {
        return 0;
    }

    /** The fences also keep the compiler from merging one iteration's copy with the next. */
    @Override
    void send() {
        selectRemote(sent);
        if (gets) {
            selectOutgoing(sent);
            selectIncoming(received);
            if (JitConstants.VERIFIES) {
                // The source never changes, so overwrite the previous result, which would pass verification.
                receiveBuffer.fill(received + 1);
            }
            remote.copyTo(receiveBuffer);
            VarHandle.acquireFence();
            if (JitConstants.VERIFIES) {
                receiveBuffer.check(getPeerSlot(received));
            }
            countArrival(received);
        } else {
            prepare(sent);
            sendBuffer.copyTo(remote);
            VarHandle.releaseFence();
        }
        sent++;
        if (pollsMemory) {
            UnsafeApi.putByte(
                    JitConstants.MULTI_BUFFER ? remote.getLastByteAddress() : remoteSerialAddress, getSerial(sent - 1));
        }
        if (notifiesPeer) {
            notifyPeer();
        }
    }

    /** A slot's serial number counts its own messages, so it always differs from the one that it replaces. */
    private byte getSerial(long number) {
        return (byte) ((JitConstants.MULTI_BUFFER ? number / slotCount : number) + 1);
    }

    private void selectRemote(long number) {
        if (JitConstants.MULTI_BUFFER || JitConstants.MIXED) {
            remote.selectSlot(number);
        }
        if (JitConstants.MIXED) {
            remote.setMixedSize(getMixedSize(number));
            alignSerial(remote);
        }
    }

    private void selectLocal(long number) {
        selectIncoming(number);
        if (JitConstants.MIXED) {
            alignSerial(receiveBuffer);
        }
    }

    /** A serial number at the end of a short message could be mistaken for a byte that a longer one left there. */
    private void alignSerial(MessageBuffer buffer) {
        if (pollsMemory) {
            buffer.alignToSlotEnd();
        }
    }

    @Override
    boolean pollMemory() {
        return pollsMemory && !notifiesPeer && pollSerialNumber();
    }

    @Override
    void receive(long header) {
        deliver(header, received);
    }

    @Override
    void deliver(long header, long number) {
        if (!notifiesPeer || MessageHeader.length(header) != 0 || (pollsMemory && !pollSerialNumber())) {
            throw MessageHeader.newInvalidMessageFailure(header);
        } else if (!pollsMemory) {
            selectLocal(number);
            onArrival(number);
        }
    }

    private boolean pollSerialNumber() {
        if (UnsafeApi.getByteAcquire(null, serialAddress)
                != (JitConstants.MULTI_BUFFER ? expectedSerial : getSerial(received))) {
            return false;
        }
        selectLocal(received);
        onArrival(received);
        if (JitConstants.MULTI_BUFFER) {
            selectLocal(received);
            serialAddress = receiveBuffer.getLastByteAddress();
            expectedSerial = getSerial(received);
        }
        return true;
    }

    @Override
    long getDeliveredCount(long peerSentCount) {
        return pollsMemory || notifiesPeer ? received : DeliveryCounts.UNCOUNTED;
    }

    @Override
    void verifyFinalState(long peerSentCount) {
        long completedCount = gets || pollsMemory ? received : peerSentCount;
        if (completedCount > 0) {
            long number = completedCount - 1;
            selectLocal(number);
            receiveBuffer.check(gets ? getPeerSlot(number) : getPatternNumber(number));
        }
    }
}
