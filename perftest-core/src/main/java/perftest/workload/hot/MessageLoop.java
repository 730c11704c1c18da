package perftest.workload.hot;

import java.util.function.LongConsumer;
import perftest.platform.jvm.hot.JitConstants;
import perftest.text.Units;
import perftest.transport.Link;
import perftest.transport.MessageHeader;
import perftest.transport.WaitContext;
import perftest.transport.hot.BufferedLink;
import perftest.workload.FlowRoutes;
import perftest.workload.Loop;
import perftest.workload.LoopSetup;
import perftest.workload.MessageKinds;
import perftest.workload.Meter;

/** The base class of all loops: dispatches incoming messages, and acknowledges them if the test requires it. */
abstract class MessageLoop implements Loop {
    /** A call of {@link #run} returns at least this often, so that a slow schedule reports progress and can be stopped. */
    static final long MAX_CALL_NS = 20 * Units.MILLISECOND_NS;

    static final int MAX_SLEEP_MS = JitConstants.SLEEPS ? WaitContext.SLEEP_MS : 0;

    final BufferedLink link;
    final WaitContext waitContext;
    final Operation operation;
    final Meter meter;
    /** The number of sent messages that the peer has acknowledged. */
    long acknowledged;
    /** Set by each control message, and cleared by the subclass. */
    boolean controlReceived;

    private final LongConsumer controlHandler;
    private final int ackInterval;
    private long lastAckSent;

    MessageLoop(LoopSetup setup, BufferedLink link) {
        this.link = link;
        meter = setup.meter();
        waitContext = setup.waitContext();
        controlHandler = setup.controlHandler();
        operation = Operation.of(setup, link);
        // Acknowledging at half the limit lets the sender continue while the acknowledgement is in flight.
        ackInterval = (FlowRoutes.getMaxUnacknowledged(setup.flow(), setup.route()) + 1) / 2;
    }

    @Override
    public final Link getLink() {
        return link;
    }

    @Override
    public boolean pollMessage() {
        long header = link.poll();
        if (MessageHeader.kind(header) == MessageKinds.DATA) {
            operation.receive(header);
        } else if (header == MessageHeader.NONE) {
            return operation.pollMemory();
        } else if (JitConstants.ACKNOWLEDGED && header == MessageHeader.of(MessageKinds.ACK, 0, Long.BYTES)) {
            acknowledged = Math.max(acknowledged, link.readLong());
        } else {
            dispatchControl(header);
        }
        return true;
    }

    private void dispatchControl(long header) {
        controlReceived = true;
        controlHandler.accept(header);
    }

    @Override
    public void await() {
        if (link.hasHeader() || spinForMessage()) {
            pollMessage();
        }
    }

    /**
     * Returns true when a header is available, or false when the peer's operation is visible in memory. Empty polls
     * bypass {@link #pollMessage}, or the JIT would profile them as its common case and compile the message path as cold.
     */
    private boolean spinForMessage() {
        for (long spins = 0; !link.fetchHeader(); spins++) {
            if (operation.pollMemory()) {
                return false;
            }
            link.idle(spins, WaitContext.SLEEP_MS);
        }
        return true;
    }

    /** Follows an empty poll of connections other than the link, which has blocked for up to {@code sleptMs}. */
    final void idleAfterPoll(long spins, int sleptMs) {
        if (sleptMs > 0) {
            waitContext.check(true);
        } else {
            link.idle(spins, 0);
        }
    }

    /** Writes an acknowledgement if one is due, and returns whether it did. */
    final boolean acknowledge() {
        if (!JitConstants.ACKNOWLEDGED || operation.lastNumber + 1 - lastAckSent < ackInterval) {
            return false;
        }
        lastAckSent = operation.lastNumber + 1;
        link.begin(MessageHeader.of(MessageKinds.ACK, 0, Long.BYTES));
        link.writeLong(lastAckSent);
        return true;
    }

    @Override
    public final long getSentCount() {
        return operation.sent;
    }

    @Override
    public final long getReceivedCount() {
        return operation.received;
    }

    @Override
    public double getProgress() {
        return operation.received + link.getBodyFraction();
    }

    @Override
    public final long getSentMixedBytes() {
        return operation.sentMixedBytes;
    }

    @Override
    public final double getReceivedMixedBytes() {
        return operation.getReceivedMixedBytes();
    }

    @Override
    public final void restartSizes(long number) {
        operation.restartSizes(number);
    }

    @Override
    public final long getDeliveredCount(long peerSentCount) {
        return operation.getDeliveredCount(peerSentCount);
    }

    @Override
    public final long getReorderedCount() {
        return JitConstants.LOSSY ? operation.getSequenceTracker().reordered : 0;
    }

    @Override
    public final long getDuplicateCount() {
        return JitConstants.LOSSY ? operation.getSequenceTracker().duplicated : 0;
    }

    @Override
    public final long getLostCount() {
        return JitConstants.LOSSY ? operation.getSequenceTracker().countLost() : 0;
    }

    @Override
    public final void expireBefore(long number) {
        if (JitConstants.LOSSY) {
            operation.getSequenceTracker().expireBefore(number);
        }
    }

    @Override
    public final void verifyFinalState(long peerSentCount) {
        operation.verifyFinalState(peerSentCount);
    }
}
