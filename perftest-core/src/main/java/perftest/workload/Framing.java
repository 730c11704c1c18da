package perftest.workload;

import perftest.plan.FlowPlan;
import perftest.spec.Role;
import perftest.spec.TrafficPattern;
import perftest.text.Units;
import perftest.transport.Link;
import perftest.transport.Route;

/**
 * Decides when a socket message moves between the kernel and the user's buffer in one system call, without a copy or
 * vectored I/O. Its header is then in the {@link Link#HEADROOM} before the buffer.
 */
public final class Framing {

    /** Shorter messages of a stream are faster to read in batches. */
    private static final long MIN_POSTED_STREAM_BYTES = 32 * Units.KIB;

    /** Beyond this, a system call for the header costs less than a second receive buffer in the caches. */
    private static final long MAX_POSTED_BYTES = 128 * Units.KIB;

    private Framing() {}

    /** Returns whether each message of {@code sender} is contiguous and has a system call of its own. */
    static boolean isSentUnbatched(FlowPlan flow, Role sender) {
        return isContiguousSocketPayload(flow, sender)
                && (flow.pattern() != TrafficPattern.STREAM || flow.window() == 1);
    }

    /**
     * Returns whether the receive buffers for messages of {@code sender} are posted. Those of a size mix are not, since a
     * read of the largest size could take in several messages.
     */
    static boolean isPosted(FlowPlan flow, Role sender) {
        long bytes = flow.sizes().getShape(sender).messageBytes();
        boolean streams = flow.pattern() == TrafficPattern.STREAM;
        return isContiguousSocketPayload(flow, sender)
                && flow.sizes().mix() == null
                && flow.buffers().getMemory(false).isHost()
                && !flow.semantics().probesFirst()
                && !flow.semantics().readsInPlace()
                && !(streams && flow.isLossy())
                && (!streams || bytes >= MIN_POSTED_STREAM_BYTES)
                && bytes <= MAX_POSTED_BYTES;
    }

    private static boolean isContiguousSocketPayload(FlowPlan flow, Role sender) {
        return flow.sendsPayload(sender)
                && flow.sizes().getShape(sender).messageBytes() >= Route.MIN_USER_BUFFER_BYTES
                && flow.transport().isSocket()
                && !flow.sizes().hasSegments()
                && !flow.hasDataConnections();
    }
}
