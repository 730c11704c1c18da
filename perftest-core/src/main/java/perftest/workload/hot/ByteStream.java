package perftest.workload.hot;

import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.MessageHeader;
import perftest.transport.hot.BufferedLink;
import perftest.workload.LoopSetup;
import perftest.workload.MessageKinds;

/** A byte stream without message boundaries: one header's tag gives the number of sends that follow it, and its length that of the first. */
final class ByteStream extends Messages {

    /** Prevents dead-code elimination of the reads. */
    long checksum;

    private ByteStream(LoopSetup setup, BufferedLink link) {
        super(setup, link);
    }

    static Operation create(LoopSetup setup, BufferedLink link) {
        return new ByteStream(setup, link);
    }

    @Override
    long getTag(long number) {
        return 1;
    }

    @Override
    void send(int count) {
        link.begin(MessageHeader.of(
                MessageKinds.DATA, count, JitConstants.MIXED ? getMixedSize(sent) : sendBuffer.length));
        for (int i = 0; i < count; i++) {
            prepare(sent++);
            sendBuffer.sendTo(link);
        }
    }

    @Override
    void receive(long header) {
        selectIncoming(received);
        checkLength(header);
        for (int i = MessageHeader.tag(header); i > 0; i--) {
            selectIncoming(received);
            link.beginBody(receiveBuffer.length);
            deliver(header, received);
        }
    }

    @Override
    void deliver(long header, long number) {
        if (JitConstants.IN_PLACE) {
            checksum += receiveBuffer.readInPlace(link, number);
            countArrival(number);
        } else {
            receiveBuffer.receiveFrom(link);
            onArrival(number);
        }
    }

    @Override
    void verifyFinalState(long peerSentCount) {
        if (!JitConstants.IN_PLACE) {
            super.verifyFinalState(peerSentCount);
        }
    }
}
