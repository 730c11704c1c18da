package perftest.workload;

import org.jspecify.annotations.Nullable;
import perftest.plan.FlowPlan;
import perftest.plan.MemoryRegistry;
import perftest.spec.Action;
import perftest.spec.DataLayout;
import perftest.spec.MemoryType;
import perftest.spec.MessageShape;
import perftest.spec.Role;
import perftest.spec.Side;
import perftest.spec.TrafficPattern;
import perftest.spi.PeerMemoryProvider;
import perftest.text.Units;
import perftest.transport.LinkRequest;
import perftest.transport.RingLayout;
import perftest.transport.Route;

/** Builds a flow's {@link LinkRequest}, and derives settings from the {@link Route} that the transport selects. */
public final class FlowRoutes {

    /** An operation on shared memory can take less time than reading the clock, so small ones are timed in groups. */
    private static final int MIN_GROUP_SIZE = 32;

    private static final long MAX_GROUPED_BYTES = 4 * Units.KIB;

    private FlowRoutes() {}

    public static LinkRequest createLinkRequest(FlowPlan flow) {
        return new LinkRequest(
                flow.threads(),
                new LinkRequest.Extra(flow.getSocketCount() - flow.threads(), flow.action() == Action.CONNECT),
                createPayload(flow, flow.getRole(Side.CLIENT)),
                createPayload(flow, flow.getRole(Side.SERVER)),
                new LinkRequest.Hints(
                        flow.pattern() == TrafficPattern.STREAM,
                        flow.semantics().maxUnacknowledged() > 0
                                || flow.action().fetches(),
                        generatesPayload(flow),
                        flow.buffers().rewrites(),
                        flow.sleeps(),
                        getCopyMode(flow.buffers().sendMethod()),
                        getAccessMode(flow),
                        flow.isPaced() ? flow.schedule().rate() / flow.threads() : Double.POSITIVE_INFINITY),
                flow.socket());
    }

    private static LinkRequest.Payload createPayload(FlowPlan flow, Role sender) {
        MessageShape shape = flow.sizes().getShape(sender);
        return new LinkRequest.Payload(
                flow.sendsPayload(sender),
                shape.messageBytes(),
                BufferSlots.ofSender(flow, sender).totalBytes(),
                shape.segments().count(),
                (long) flow.sizes().getMeanSize(sender) / shape.segments().count(),
                flow.buffers().getMemory(true).isHost() && !flow.action().isAtomic(),
                Framing.isSentUnbatched(flow, flow.sendsPayload(sender) ? sender : sender.peer()),
                flow.buffers().getMemory(false).isHost() && !flow.semantics().readsInPlace());
    }

    /** Verification, segments, a serial number, {@code -u} and non-host memory all require the user's send buffer. */
    private static boolean generatesPayload(FlowPlan flow) {
        boolean hasSerial = flow.action() == Action.PUT && flow.pattern() == TrafficPattern.PING_PONG;
        return flow.buffers().isFresh()
                && flow.buffers().rewrites()
                && !flow.buffers().verifies()
                && !flow.sizes().hasSegments()
                && !flow.buffers().rotates()
                && !hasSerial
                && flow.buffers().getMemory(true).isHost();
    }

    private static LinkRequest.Copying getCopyMode(@Nullable DataLayout sendMethod) {
        if (sendMethod == null) {
            return LinkRequest.Copying.AUTOMATIC;
        }
        return sendMethod == DataLayout.ZCOPY
                ? LinkRequest.Copying.ZERO_COPY
                : sendMethod == DataLayout.BCOPY ? LinkRequest.Copying.COPY : LinkRequest.Copying.INLINE;
    }

    /** Returns {@code NONE} if the peer must reply or rewrite its buffer, which rules out direct access. */
    private static LinkRequest.Access getAccessMode(FlowPlan flow) {
        boolean gets = flow.action() == Action.GET;

        if (!flow.action().isOneSided()
                || !flow.buffers().getMemory(gets).isHost()
                || flow.buffers().hasPluginMemory()
                || flow.schedulesRequests()
                || (gets && flow.buffers().isFresh())) {
            return LinkRequest.Access.NONE;
        }
        return gets ? LinkRequest.Access.READ : LinkRequest.Access.WRITE;
    }

    /**
     * Returns whether the receiver copies each payload from the sender's buffer, through a {@link PeerMemoryProvider}. Only a
     * reply tells the sender that the copy is complete, so no other pattern may rewrite the buffer.
     */
    public static boolean copiesFromPeer(FlowPlan flow) {
        MemoryType memory = flow.buffers().getMemory(true);
        return memory.isPlugin()
                && memory.equals(flow.buffers().getMemory(false))
                && flow.transport().isMemory()
                && flow.action() == Action.TAG
                && !flow.sizes().hasSegments()
                && !flow.semantics().probesFirst()
                && flow.buffers().sendMethod() == null
                && (!flow.buffers().rewrites() || (flow.pattern() == TrafficPattern.PING_PONG && !flow.isPaced()))
                && MemoryRegistry.get(memory) instanceof PeerMemoryProvider;
    }

    /** Returns the value of the {@code protocol} column, which the buffers' memory can change from that of {@code route}. */
    public static String getProtocol(FlowPlan flow, Route route) {
        if (copiesFromPeer(flow)) {
            return "peer-copy";
        }
        return flow.hasDataConnections() && !flow.buffers().getMemory(true).isHost() ? Route.STAGED : route.protocol();
    }

    /** Returns whether the peer verifies each put of a stream in its mapped region, which blocks the next put. */
    public static boolean checksEachPut(FlowPlan flow, Route route) {
        return route.mapped()
                && flow.action() == Action.PUT
                && flow.pattern() == TrafficPattern.STREAM
                && flow.buffers().verifies();
    }

    /** Returns the maximum number of unacknowledged messages, or 0 if acknowledgements are disabled. */
    public static int getMaxUnacknowledged(FlowPlan flow, Route route) {
        return checksEachPut(flow, route) ? 1 : flow.semantics().maxUnacknowledged();
    }

    /** Returns whether a shared-memory payload stays in one CPU's cache, and is never transferred to the peer's. */
    public static boolean staysInCache(FlowPlan flow, Route route) {
        if (!route.mapped()) {
            return route.zeroCopy() && !flow.buffers().rewrites();
        }
        boolean fitsPolledCacheLine = flow.pattern() == TrafficPattern.PING_PONG
                && flow.sizes().request().bufferBytes() <= RingLayout.CACHE_LINE_BYTES;
        return !fitsPolledCacheLine
                && !(flow.action() == Action.PUT && flow.buffers().verifies());
    }

    /** Returns whether the responder receives most of the payload, so that its counters determine the rate. */
    public static boolean isCountedByResponder(FlowPlan flow, Route route) {
        if (route.mapped() || flow.action().fetches()) {
            return false;
        }
        return flow.pattern() == TrafficPattern.STREAM
                || (flow.keepsPathFull()
                        && flow.sizes().request().messageBytes()
                                > flow.sizes().reply().messageBytes());
    }

    /** Returns whether the clock is read once per group of iterations. */
    public static boolean isGrouped(FlowPlan flow, Route route) {
        return flow.pattern() == TrafficPattern.STREAM || (flow.pattern() == TrafficPattern.REQUEST && route.mapped());
    }

    /** Returns the number of iterations between two clock reads. */
    public static int getGroupSize(FlowPlan flow, Route route) {
        int window = flow.pattern() == TrafficPattern.STREAM ? flow.window() : 1;
        boolean needsGrouping = flow.transport().isMemory()
                && isGrouped(flow, route)
                && (route.mapped() || !flow.action().fetches())
                && flow.sizes().getMeanSize(Role.INITIATOR) <= MAX_GROUPED_BYTES;
        return needsGrouping ? (MIN_GROUP_SIZE + window - 1) / window * window : window;
    }

    /** Returns the number of histogram units per nanosecond of reported latency. */
    public static int getUnitsPerNs(FlowPlan flow, Route route) {
        return isGrouped(flow, route) ? Meter.GROUP_UNITS_PER_NS : flow.messagesPerIteration();
    }
}
