package perftest.workload.hot;

import org.agrona.UnsafeApi;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.TrafficPattern;
import perftest.transport.hot.BufferedLink;
import perftest.workload.LoopSetup;

/**
 * Put and get, emulated by the peer's loop. A put carries the payload; a get is an empty request whose reply carries
 * it. In ping-pong the last byte is a serial number, which the receiver checks.
 */
final class EmulatedCopies extends Messages {
    private final boolean hasSerialNumber;

    /** Under a size mix, the last serial number may be inside a later message, so the byte that it replaced is restored. */
    private long replacedAddress;

    private byte replacedByte;

    private EmulatedCopies(LoopSetup setup, BufferedLink link) {
        super(setup, link);
        hasSerialNumber = setup.flow().pattern() == TrafficPattern.PING_PONG;
    }

    static Operation create(LoopSetup setup, BufferedLink link) {
        return new EmulatedCopies(setup, link);
    }

    @Override
    long getTag(long number) {
        return 0;
    }

    @Override
    void prepare(long number) {
        if (JitConstants.MIXED && replacedAddress != 0) {
            link.reclaimZeroCopyBuffers();
            UnsafeApi.putByte(sendBuffer.array(), replacedAddress, replacedByte);
        }
        super.prepare(number);
        if (hasSerialNumber) {
            link.reclaimZeroCopyBuffers();
            if (JitConstants.MIXED) {
                replacedAddress = sendBuffer.getLastByteAddress();
                replacedByte = UnsafeApi.getByte(sendBuffer.array(), replacedAddress);
            }
            UnsafeApi.putByte(sendBuffer.array(), sendBuffer.getLastByteAddress(), (byte) (number + 1));
        }
    }

    @Override
    void deliver(long header, long number) {
        receiveBuffer.receiveFrom(link);
        if (hasSerialNumber
                && UnsafeApi.getByte(receiveBuffer.array(), receiveBuffer.getLastByteAddress())
                        != (byte) (number + 1)) {
            throw PayloadPattern.newCorruptionFailure(number, receiveBuffer.length - 1);
        }
    }
}
