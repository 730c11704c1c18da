package perftest.workload.hot;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.Action;
import perftest.transport.MessageHeader;
import perftest.transport.hot.BufferedLink;
import perftest.workload.FlowRoutes;
import perftest.workload.LoopSetup;
import perftest.workload.MessageKinds;

/** How one end sends and receives an iteration's message. The loop decides when. */
abstract class Operation {
    /** A specialized copy loads one implementation, so the JIT calls it without a type check. */
    final BufferedLink link;

    private final @Nullable SequenceTracker sequenceTracker = JitConstants.LOSSY ? new SequenceTracker() : null;

    long sent;
    long received;
    long sentMixedBytes;
    /** The zero-based sequence number of the last message received. */
    long lastNumber = -1;

    Operation(BufferedLink link) {
        this.link = link;
    }

    /** Available only on a lossy transport. */
    final SequenceTracker getSequenceTracker() {
        return requireNonNull(sequenceTracker);
    }

    static Operation of(LoopSetup setup, BufferedLink link) {
        Action action = setup.flow().action();
        if (action.isAtomic()) {
            return Atomics.create(setup, link);
        } else if (setup.flow().hasDataConnections()) {
            return SharedFrames.create(setup, link);
        } else if (FlowRoutes.copiesFromPeer(setup.flow())) {
            return PeerCopies.create(setup, link);
        } else if (setup.route().mapped()) {
            return MappedCopies.create(setup, link);
        }
        // Only its factory references each class, so that a test loads only its own operation.
        return switch (action) {
            case TAG, TAG_SYNC -> TaggedMessages.create(setup, link);
            case ACTIVE_MESSAGE -> ActiveMessages.create(setup, link);
            case BYTES -> ByteStream.create(setup, link);
            default -> EmulatedCopies.create(setup, link);
        };
    }

    abstract void send();

    void send(int count) {
        for (int i = 0; i < count; i++) {
            send();
        }
    }

    /** Writes an empty message, since a sleeping peer does not poll memory. */
    final void notifyPeer() {
        link.begin(MessageHeader.of(MessageKinds.DATA, 0, 0));
    }

    /** Receives a {@link MessageKinds#DATA} message. */
    abstract void receive(long header);

    /** Returns whether the peer's next operation, which sends no message, is visible in memory. */
    boolean pollMemory() {
        return false;
    }

    /** Returns the number of the peer's operations that have taken effect at this end. */
    long getDeliveredCount(long peerSentCount) {
        return received;
    }

    double getReceivedMixedBytes() {
        return 0;
    }

    void restartSizes(long number) {}

    abstract void verifyFinalState(long peerSentCount);
}
