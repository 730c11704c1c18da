package perftest.workload.hot;

import perftest.transport.MessageHeader;
import perftest.transport.hot.BufferedLink;
import perftest.workload.LoopSetup;

/** Active messages: the tag selects a handler, which copies the body to the receive buffer. */
final class ActiveMessages extends Messages {
    private static final int COPY_OUT = 0;

    private final Handler[] handlers = {new CopyOut(receiveBuffer)};

    private interface Handler {
        void handle(BufferedLink body);
    }

    private record CopyOut(MessageBuffer target) implements Handler {
        @Override
        public void handle(BufferedLink body) {
            target.receiveFrom(body);
        }
    }

    private ActiveMessages(LoopSetup setup, BufferedLink link) {
        super(setup, link);
    }

    static Operation create(LoopSetup setup, BufferedLink link) {
        return new ActiveMessages(setup, link);
    }

    @Override
    long getTag(long number) {
        return COPY_OUT;
    }

    @Override
    void deliver(long header, long number) {
        if (MessageHeader.tag(header) >= handlers.length) {
            throw MessageHeader.newInvalidMessageFailure(header);
        }
        handlers[MessageHeader.tag(header)].handle(link);
    }
}
