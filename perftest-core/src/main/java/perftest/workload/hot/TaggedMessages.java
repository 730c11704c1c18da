package perftest.workload.hot;

import org.agrona.BufferUtil;
import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.MessageHeader;
import perftest.transport.hot.BufferedLink;
import perftest.workload.LoopSetup;

/** Tag matching: each message has a distinct tag, which must match that of the posted receive. */
final class TaggedMessages extends Messages {
    /** The maximum bytes of an unexpected message that are buffered until its receive is posted, like UCX's eager part. */
    private static final int EAGER_BYTES = 8 << 10;

    private final int mask;
    private final byte[] unexpected;

    private TaggedMessages(LoopSetup setup, BufferedLink link) {
        super(setup, link);
        mask = setup.flow().semantics().matchesAnyTag() ? 0 : MessageHeader.TAG_MASK;
        unexpected = new byte[JitConstants.UNEXPECTED ? (int) Math.min(EAGER_BYTES, receiveBuffer.length) : 0];
    }

    static Operation create(LoopSetup setup, BufferedLink link) {
        return new TaggedMessages(setup, link);
    }

    @Override
    long getTag(long number) {
        return number;
    }

    @Override
    void deliver(long header, long number) {
        if (!JitConstants.UNEXPECTED) {
            match(header, number);
            receiveBuffer.receiveFrom(link);
        } else {
            long eagerBytes =
                    JitConstants.MIXED ? Math.min(unexpected.length, receiveBuffer.length) : unexpected.length;
            link.read(unexpected, BufferUtil.ARRAY_BASE_OFFSET, eagerBytes);
            match(header, number);
            receiveBuffer.receiveFrom(unexpected, link);
        }
    }

    private void match(long header, long number) {
        if (((MessageHeader.tag(header) ^ number) & mask) != 0) {
            throw MessageHeader.newInvalidMessageFailure(header);
        }
    }
}
