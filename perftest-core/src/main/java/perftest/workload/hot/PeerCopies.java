package perftest.workload.hot;

import org.agrona.BufferUtil;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spi.PeerMemoryProvider;
import perftest.transport.MessageHeader;
import perftest.transport.hot.BufferedLink;
import perftest.workload.Allocation;
import perftest.workload.LoopSetup;
import perftest.workload.MessageKinds;

/** The first message carries the handle of the send buffer. Each later one is empty, and its receiver copies from that buffer. */
final class PeerCopies extends Messages {
    private final @Nullable Allocation target;

    private PeerCopies(LoopSetup setup, BufferedLink link) {
        super(setup, link);
        target = setup.receiveBuffer().allocation();
        Allocation source = setup.sendBuffer().allocation();
        if (source != null) {
            byte[] handle = source.exportHandle();
            link.begin(MessageHeader.of(MessageKinds.DATA, 0, handle.length));
            link.write(handle, BufferUtil.ARRAY_BASE_OFFSET, handle.length);
            link.flush();
        }
    }

    static Operation create(LoopSetup setup, BufferedLink link) {
        return new PeerCopies(setup, link);
    }

    @Override
    long getTag(long number) {
        return number;
    }

    @Override
    void send() {
        selectOutgoing(sent);
        if (JitConstants.REWRITES) {
            sendBuffer.fill(sent);
        }
        link.begin(MessageHeader.of(MessageKinds.DATA, getTag(sent++), 0));
    }

    @Override
    void receive(long header) {
        deliver(header, received);
    }

    @Override
    void deliver(long header, long number) {
        long length = MessageHeader.length(header);
        if (target != null && target.hasPeer() && header == MessageHeader.of(MessageKinds.DATA, getTag(number), 0)) {
            selectIncoming(number);
            target.copyFromPeer(receiveBuffer.getSlotOffset(), receiveBuffer.length);
            target.awaitCopies();
            complete(number);
        } else if (target != null && !target.hasPeer() && length > 0 && length <= PeerMemoryProvider.MAX_HANDLE_BYTES) {
            byte[] handle = new byte[(int) length];
            link.read(handle, BufferUtil.ARRAY_BASE_OFFSET, length);
            target.importPeer(handle);
        } else {
            throw MessageHeader.newInvalidMessageFailure(header);
        }
    }
}
